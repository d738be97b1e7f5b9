package disk

import "errors"

// ErrFull is how a [Limited] disk fails. It reads as the C library's message does.
var ErrFull = errors.New("No space left on device")

// Func makes a Disk of a function, which is the way to watch operations or to fail some of them.
type Func func(*Op) error

// Do calls f.
func (f Func) Do(op *Op) error { return f(op) }

// Limited is a simulated disk that holds at most Capacity bytes.
type Limited struct {
	*Simulated
	Capacity int64
}

// Do implements [Disk]. As on a real disk, an append that does not fit writes as much as does.
func (l *Limited) Do(op *Op) error {
	room := max(l.Capacity-l.Used(), 0)
	if op.Kind != Append || int64(len(op.Data)) <= room {
		return l.Simulated.Do(op)
	}
	short := *op
	short.Data = op.Data[:room]
	return errors.Join(ErrFull, l.Simulated.Do(&short))
}
