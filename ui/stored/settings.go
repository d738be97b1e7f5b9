package stored

import (
	"slices"
	"strings"

	"github.com/redglass/redglass/engine/config"
	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/persist/disk"
	"github.com/redglass/redglass/ui/cli"
	"github.com/redglass/redglass/ui/workbench"
)

// settingsFile has a line, a name and a quoted value, for each setting that the user has changed, and for each ACL user.
const settingsFile = "changed.conf"

const (
	userDirective = "user"
	// openDefaultUser is the one user that a node starts with.
	openDefaultUser = "default on nopass sanitize-payload ~* &* +@all"
)

// retryMillis is how soon settings that could not be stored are tried again.
const retryMillis = 1000

// base is where the stored world differs from Redis's defaults: the AOF alone keeps everything, and is rewritten soon
// enough that reopening never has much to replay. Values are spelled as CONFIG GET spells them.
func base() []config.Pair {
	return []config.Pair{
		{Name: "appendonly", Value: "yes"},
		{Name: "appendfsync", Value: "always"},
		{Name: "save", Value: ""},
		{Name: "auto-aof-rewrite-min-size", Value: "262144"},
		{Name: "auto-aof-rewrite-percentage", Value: "50"},
	}
}

func baseValue(s *config.Setting) string {
	pairs := base()
	if i := slices.IndexFunc(pairs, func(p config.Pair) bool { return p.Name == s.Name }); i >= 0 {
		return pairs[i].Value
	}
	return s.Default
}

// changedSettings returns what a node would need, over base, to start as it is now.
func changedSettings(registry *config.Registry) (pairs []config.Pair) {
	for _, setting := range registry.All() {
		if value := setting.Get(); setting.Traits&config.Immutable == 0 && value != baseValue(setting) {
			pairs = append(pairs, config.Pair{Name: setting.Name, Value: value})
		}
	}
	for _, user := range registry.Directives(userDirective) {
		// Left out, the default user would get requirepass back, even if ACL SETUSER has since taken that away.
		if user.Value != openDefaultUser || registry.Lookup("requirepass").Get() != "" {
			pairs = append(pairs, user)
		}
	}
	return pairs
}

func userName(user config.Pair) string {
	name, _, _ := strings.Cut(user.Value, " ")
	return name
}

func logOff() config.Pair { return config.Pair{Name: "appendonly", Value: "no"} }

// settings follows the node's settings into their file.
type settings struct {
	stored, changed []config.Pair
	exists, writing bool
	// dirty is set when the node's settings may differ from changed.
	dirty   bool
	err     error
	retryAt int64
	// snapshotAt is the node's count of changes when the AOF was turned off.
	snapshotAt int64
}

func readSettings(read disk.Op) settings {
	s := settings{exists: read.Found, dirty: true}
	for line := range strings.Lines(string(read.Data)) {
		if words, _ := resp.SplitArgs([]byte(line)); len(words) == 2 {
			s.stored = append(s.stored, config.Pair{Name: string(words[0]), Value: string(words[1])})
		}
	}
	return s
}

func (s *settings) pairs() []config.Pair { return append(base(), s.stored...) }

// essentials leaves out all but the one setting that says which files hold the data.
func (s *settings) essentials() []config.Pair {
	if slices.Contains(s.stored, logOff()) {
		return append(base(), logOff())
	}
	return base()
}

func (w *World) noteInput(in workbench.Input) {
	c := w.Bench.Clients[in.Client]
	changers := []string{"config|set", "acl|setuser", "acl|deluser", "exec"}
	if in.Kind == workbench.Tick || c.Client != nil && c.LastCommand != nil && slices.Contains(changers, c.LastCommand.Name) {
		w.settings.dirty = true
	}
}

// keepSettings stores the settings if they have changed, and reports whether replies have to wait for that.
//
// appendonly also decides which files the next visit loads, so it is only stored together with, or after, those files.
func (w *World) keepSettings() (wait bool) {
	s, node := &w.settings, w.Bench.Node
	if w.state != open && w.state != leaving {
		return false
	}
	if s.dirty {
		s.dirty, s.changed = false, changedSettings(&node.Config)
	}
	if s.writing || s.exists && slices.Equal(s.changed, s.stored) || w.page.Now < s.retryAt {
		return s.writing
	}
	var ops []disk.Op
	switch wasOff, isOff := slices.Contains(s.stored, logOff()), slices.Contains(s.changed, logOff()); {
	case wasOff && !isOff && !node.Store.Status().Logging, isOff && !wasOff && node.Store.Busy():
		return node.Store.Busy()
	case isOff && !wasOff:
		snapshot, _ := node.Store.Export(false)
		ops, s.snapshotAt = write(node.Store.Settings.DBFileName, snapshot), node.Changes
	}
	var content []byte
	for _, pair := range s.changed {
		content = append(resp.AppendQuoted(append(content, pair.Name+" "...), []byte(pair.Value)), '\n')
	}
	written := s.changed
	s.writing = true
	w.disk(&disk.Batch{Ops: append(ops, write(settingsFile, content)...)}, func(_ *disk.Batch, err error) {
		if s.writing, s.err = false, err; err == nil {
			s.stored, s.exists = written, true
		} else {
			s.retryAt = w.page.Now + retryMillis
		}
	})
	return true
}

// write replaces a file. The browser applies a batch as a whole or not at all, so no temporary file is needed.
func write(name string, content []byte) []disk.Op {
	return []disk.Op{{Kind: disk.Create, Name: name}, {Kind: disk.Append, Name: name, Data: content}, {Kind: disk.Sync, Name: name}}
}

func (w *World) resetSettings() {
	var commands strings.Builder
	for _, pair := range w.settings.changed {
		switch name := userName(pair); {
		case pair.Name != userDirective:
			commands.WriteString("CONFIG SET " + pair.Name + " " + cli.Quote([]byte(baseValue(w.Bench.Node.Config.Lookup(pair.Name)))) + "\n")
		case name != "default":
			commands.WriteString("ACL DELUSER " + cli.Quote([]byte(name)) + "\n")
		}
	}
	w.Bench.Setup(commands.String() + "ACL SETUSER default reset on nopass ~* &* +@all")
	w.page.Close()
	w.page.Notify("store.was-reset")
}
