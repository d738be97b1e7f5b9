package replication

import (
	"strconv"

	"github.com/redglass/redglass/persist"
)

// The auxiliary fields in which an RDB file says what point of which history it holds.
const (
	idField       = "repl-id"
	offsetField   = "repl-offset"
	streamDBField = "repl-stream-db"
)

// position returns those fields for the data as it is now. Without a backlog the offset does not count writes.
func (r *State) position() []persist.Field {
	if r.Backlog == nil {
		return nil
	}
	return []persist.Field{
		{Name: streamDBField, Value: strconv.Itoa(max(r.streamDB, 0))},
		{Name: idField, Value: r.ID},
		{Name: offsetField, Value: strconv.FormatInt(r.server.Offset, 10)},
	}
}

// resume takes up the history of the file that the node started from, which may spare it or its replicas a full sync.
// A master branches off, since it may have written more after the file was saved.
func (r *State) resume(aux []persist.Field) {
	id := valueOf(aux, idField)
	offset, err := strconv.ParseInt(valueOf(aux, offsetField), 10, 63)
	if len(id) != idLen || err != nil || offset < 0 {
		return
	}
	fresh := r.ID
	r.ID, r.server.Offset, r.hasHistory = id, offset, true
	r.Backlog, r.lonelySince = newBacklog(r.Settings.backlogSize(), offset), r.server.Now()
	if r.Master == nil {
		r.branchHistory(fresh)
	} else {
		r.streamDB = r.streamDBIn(aux)
	}
	_ = r.refresh()
}

func (r *State) streamDBIn(aux []persist.Field) int {
	if db, _ := strconv.Atoi(valueOf(aux, streamDBField)); 0 <= db && db < len(r.server.Space.DBs) {
		return db
	}
	return 0
}

func valueOf(aux []persist.Field, name string) string {
	for _, field := range aux {
		if field.Name == name {
			return field.Value
		}
	}
	return ""
}
