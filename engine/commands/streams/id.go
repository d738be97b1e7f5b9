package streams

import (
	"bytes"
	"math"

	"github.com/redglass/redglass/engine/number"
	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/engine/stream"
)

const (
	errID      = resp.Error("ERR Invalid stream ID specified as stream command argument")
	errStartID = resp.Error("ERR invalid start ID for the interval")
	errEndID   = resp.Error("ERR invalid end ID for the interval")

	maxIDArgument = 127
)

// splitID returns the two halves of an ID. seq is nil if there is no dash.
func splitID(arg []byte) (ms, seq []byte) {
	if len(arg) > maxIDArgument {
		return nil, nil
	}
	if nul := bytes.IndexByte(arg, 0); nul >= 0 {
		arg = arg[:nul]
	}
	if dash := bytes.IndexByte(arg, '-'); dash >= 0 {
		return arg[:dash], arg[dash+1:]
	}
	return arg, nil
}

// parseHalf takes whatever C's strtoull does, but for a plainly written negative number.
func parseHalf(text []byte) (uint64, bool) {
	if n, ok := number.ParseInt(text); ok {
		return uint64(n), n >= 0
	}
	return number.ParseLooseUint(text)
}

func parseIDWith(arg []byte, defaultSeq uint64) (stream.ID, error) {
	msText, seqText := splitID(arg)
	ms, ok := parseHalf(msText)
	seq := defaultSeq
	if ok && seqText != nil {
		seq, ok = parseHalf(seqText)
	}
	if !ok {
		return stream.ID{}, errID
	}
	return stream.ID{Ms: ms, Seq: seq}, nil
}

// parseID reads "ms-seq" or "ms".
func parseID(arg []byte) (stream.ID, error) { return parseIDWith(arg, 0) }

// parseIDs appends the IDs that args start with, and returns the error for the first argument that is none.
func parseIDs(ids []stream.ID, args [][]byte) ([]stream.ID, error) {
	for _, arg := range args {
		id, err := parseID(arg)
		if err != nil {
			return ids, err
		}
		ids = append(ids, id)
	}
	return ids, nil
}

// parseBound also reads "-" and "+", the lowest and the highest ID.
func parseBound(arg []byte, defaultSeq uint64) (stream.ID, error) {
	switch string(arg) {
	case "-":
		return stream.ID{}, nil
	case "+":
		return stream.MaxID(), nil
	}
	return parseIDWith(arg, defaultSeq)
}

// parseEdge also reads "(id", which leaves id out by taking one step inwards.
func parseEdge(arg []byte, defaultSeq uint64, inwards func(stream.ID) (stream.ID, bool), noRoom error) (stream.ID, error) {
	if len(arg) < 2 || arg[0] != '(' {
		return parseBound(arg, defaultSeq)
	}
	id, err := parseIDWith(arg[1:], defaultSeq)
	if err != nil {
		return id, err
	}
	if id, ok := inwards(id); ok {
		return id, nil
	}
	return id, noRoom
}

func parseStart(arg []byte) (stream.ID, error) { return parseEdge(arg, 0, stream.ID.Next, errStartID) }

func parseInterval(start, end []byte) (first, last stream.ID, err error) {
	if first, err = parseStart(start); err == nil {
		last, err = parseEdge(end, math.MaxUint64, stream.ID.Prev, errEndID)
	}
	return first, last, err
}

// idText is room for an ID as text.
type idText [stream.MaxIDLen]byte

func (room *idText) of(id stream.ID) []byte { return id.AppendTo(room[:0]) }

func writeID(w *resp.Writer, id stream.ID) { w.Bulk(new(idText).of(id)) }

func addID(effect server.Effect, id stream.ID) server.Effect {
	if !effect.Wanted() {
		return effect
	}
	return effect.Arg(new(idText).of(id))
}
