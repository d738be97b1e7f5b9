// Package share puts a scratch world into a link or a file, and takes it out again, with no server.
//
// A world travels as what replays it: a seed and its inputs. What the inputs mean is up to the route that made it.
// That route calls [Offer] from its Share button and [Inbox.Take] from its Advance.
package share

// The most that a link or a file may hold.
const (
	MaxInputs = 50_000
	MaxBytes  = 8 << 20
	// MaxTime bounds World.Start and Input.At: it is some 2,000 years, in milliseconds.
	MaxTime = 1 << 46
)

// A World is all that it takes to show the same picture on another machine.
type World struct {
	// Kind is the path of the route that replays it, such as "lab/sentinel". The playground's is empty.
	Kind string
	Seed [32]byte
	// Start is the world's first moment, in Unix milliseconds.
	Start  int64
	Inputs []Input
	Step   Step
}

// An Input is one thing that was done to a world. Anybody can write a link, so a route checks each field that it uses.
type Input struct {
	// At is in milliseconds after the world's start.
	At int64
	// Verb says what was done, N to whom or how often, and Text with what. N is never negative.
	Verb string
	N    int
	Text string
}

// A Step says which picture is on the stage. Its numbers are never negative.
type Step struct {
	Scene, Frame int
	// View is anything else that the route needs to know.
	View string
}

// A Fault is why a world cannot be shared or opened. Its text is an entry of the catalogue.
type Fault string

// The faults.
const (
	Broken    Fault = "share.broken"
	Oversized Fault = "share.oversized"
	Newer     Fault = "share.newer"
)

func (f Fault) Error() string { return string(f) }
