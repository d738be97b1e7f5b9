// Package wire is the messages between the Worker's TypeScript and its Go. wire.ts has the same numbers.
//
// The host sends one event at a time and gets back a list of actions. It first commits their rows in one transaction,
// and only then carries out the rest. If it cannot commit, it opens the object again from what is stored. So Go treats
// a write as stored the moment it is made, and an event that fails halfway leaves nothing behind.
package wire

import (
	"encoding/binary"
	"iter"
	"math"
	"slices"
	"time"
)

// An EventKind says what happened, and how to read the fields of an [Event].
type EventKind uint32

// The events. The first six are for the isolate, and the rest for one object.
const (
	Configure EventKind = iota // Head: the settings, as "name: value" lines
	Expect                     // ID and Number: the kind and length of a large event that comes next
	Route                      // ID: flags; Head and Body: as for Request, or as for Run if there is no Head
	Merge                      // Body: a plan and each shard's replies, packed
	Locate                     // Body: a key
	Deal                       // ID: how many files to make; Body: an RDB file, or to make one, several that are packed
	Open                       // Body: the saved connections, packed
	Continue                   // follows the action Again
	Alarm                      // the time asked for by Wake has come
	Stats
	Request // ID: flags; Head: the path and query of a REST call; Body: its body
	Run     // ID: flags; Body: commands in RESP
	Connect // ID: a connection; Number: flags; Head: for an event stream, its path
	Receive // ID: a connection; Body: RESP
	Hangup  // ID: a connection
	Suspend // follows the action SuspendSoon
	Export
	Import       // ID: flags; Body: an RDB file
	Lookup       // ID: a visit; Head: its method and target, then its headers
	OriginHead   // ID: a visit; Number: the origin's status; Head: its headers
	OriginBody   // ID: a visit; Body: all of the origin's body
	OriginTooBig // ID: a visit
	OriginFailed // ID: a visit
	Purge        // Head: "url", "tag" and "all" lines
)

// Flags qualify a call.
type Flags uint32

// The flags.
const (
	ReadOnly Flags = 1 << iota
	Base64
	RESP2
	Transaction
	Replace
)

// An Event is good only until it has been handled.
type Event struct {
	Kind   EventKind
	ID     uint32
	Number int
	Head   string
	Body   []byte
	Now    time.Time
}

// An ActionKind says what the host is to do, and how to read the fields of an [Action].
type ActionKind uint32

// The actions.
const (
	Reply       ActionKind = iota // ID: a visit, or 0; Number: a status; Head: headers; Body
	ReplyText                     // Number: a status; Head: the body
	ReplyAlike                    // as Reply, with the last body that a reply had
	Piece                         // Body: the next part of an exported file
	Put                           // ID: a file; Number: an offset; Body: the chunk
	Delete                        // ID: a file; Number: the offset to delete from
	Again                         // there is more to store: send Continue
	Unloaded                      // the object is not in memory: send Open, then the event again
	Abandoned                     // ID: the connection at fault, or 0; Number: a status; Head: why the event was undone
	Wake                          // Number: a Unix millisecond by which to send Alarm
	Forward                       // ID: a shard; Number: a round; Body: commands for it
	Plan                          // Number: flags for each Forward; Body: what Merge needs
	Send                          // ID: a connection; Body
	Close                         // ID: a connection; Head: the reason
	Save                          // ID: a connection; Body: its state, or nothing if that is too large to attach
	SaveLarge                     // ID: a connection; Body: its state
	SuspendSoon                   // stay awake, and send Suspend before resting
	Fetch                         // ID: a visit; Number: 1 to send its body; Head: the method and URL, then headers
	Collect                       // ID: a visit; Number: the largest body to send as OriginBody
	Relay                         // ID: a visit; Head: the headers with which to stream the origin's response
)

// An Action is one thing for the host to do.
type Action struct {
	Kind   ActionKind
	ID     uint32
	Number int64
	Head   string
	Body   []byte
}

// An Outbox gathers the actions of one event. Each is its kind, ID and the lengths of head and body in four bytes each,
// its number in eight, and then head and body.
type Outbox struct {
	Bytes []byte
}

const headerSize = 24

// Add appends a copy of the action.
func (o *Outbox) Add(a Action) {
	o.Bytes = append(append(o.header(&a, len(a.Head)), a.Head...), a.Body...)
}

func (o *Outbox) header(a *Action, headLength int) []byte {
	b := binary.LittleEndian.AppendUint32(o.Bytes, uint32(a.Kind))
	b = binary.LittleEndian.AppendUint32(b, a.ID)
	b = binary.LittleEndian.AppendUint32(b, uint32(headLength))
	b = binary.LittleEndian.AppendUint32(b, uint32(len(a.Body)))
	return binary.LittleEndian.AppendUint64(b, math.Float64bits(float64(a.Number)))
}

// ReplyText is Reply for UTF-8. The host passes a short string on faster than it does bytes.
func (o *Outbox) ReplyText(status int, text []byte) {
	const short = 64 << 10
	if len(text) > short {
		o.Reply(status, text)
	} else {
		o.Bytes = append(o.header(&Action{Kind: ReplyText, Number: int64(status)}, len(text)), text...)
	}
}

// Reply answers the event itself.
func (o *Outbox) Reply(status int, body []byte) {
	o.Add(Action{Kind: Reply, Number: int64(status), Body: body})
}

// ReplyJoined is Reply for a body that is in parts.
func (o *Outbox) ReplyJoined(status int, parts [][]byte) {
	start := len(o.Bytes)
	o.Reply(status, nil)
	for _, part := range parts {
		o.Bytes = append(o.Bytes, part...)
	}
	binary.LittleEndian.PutUint32(o.Bytes[start+12:], uint32(len(o.Bytes)-start-headerSize))
}

// Grow makes room at once for actions whose bodies take that many bytes.
func (o *Outbox) Grow(bytes int) { o.Bytes = slices.Grow(o.Bytes, bytes) }

// Clear drops all actions.
func (o *Outbox) Clear() { o.Bytes = Reuse(o.Bytes) }

// All yields the actions, as the host reads them.
func (o *Outbox) All() iter.Seq[Action] {
	return func(yield func(Action) bool) {
		for b, word := o.Bytes, binary.LittleEndian.Uint32; len(b) > 0; {
			body := headerSize + word(b[8:])
			end, number := body+word(b[12:]), math.Float64frombits(binary.LittleEndian.Uint64(b[16:]))
			if !yield(Action{ActionKind(word(b)), word(b[4:]), int64(number), string(b[headerSize:body]), b[body:end]}) {
				return
			}
			b = b[end:]
		}
	}
}

// Reuse empties a buffer, and lets go of it if it has grown large.
func Reuse(buffer []byte) []byte {
	const kept = 256 << 10
	if cap(buffer) > kept {
		return nil
	}
	return buffer[:0]
}

// Pack joins parts, each after its length in four bytes.
func Pack(parts ...[]byte) (packed []byte) {
	for _, part := range parts {
		packed = append(binary.LittleEndian.AppendUint32(packed, uint32(len(part))), part...)
	}
	return packed
}

// Unpack undoes Pack.
func Unpack(packed []byte) (parts [][]byte) {
	for len(packed) > 0 {
		end := 4 + binary.LittleEndian.Uint32(packed)
		parts, packed = append(parts, packed[4:end:end]), packed[end:]
	}
	return parts
}

// The HTTP statuses in use. Importing net/http would more than double the bundle.
const (
	StatusOK          = 200
	StatusNotModified = 304
	StatusBadRequest  = 400
	StatusNotFound    = 404
	StatusTooLarge    = 413
	StatusServerError = 500
	StatusBadGateway  = 502
	StatusUnavailable = 503
	StatusLoop        = 508
)

// A Failure undoes the event that it ends. The object is dropped, and read again from storage when it is next needed.
type Failure struct {
	Status int
	Text   string
	// Connection is the one whose command failed, or 0. It has to be closed, or it would fail again.
	Connection uint32
}

func (f *Failure) Error() string { return f.Text }
