package server

import "github.com/redglass/redglass/engine/number"

// KeyFlags say what a command does with a key.
type KeyFlags uint16

// One of the first four says what happens to the value, and the next four what the caller learns or decides.
const (
	RO KeyFlags = 1 << iota
	RW
	OW
	RM
	Access
	Update
	Insert
	Delete
	// NotKey is an argument that is only routed as a key, such as a shard channel.
	NotKey
	Incomplete
	VariableFlags
)

// Names returns the flags as COMMAND shows them.
func (f KeyFlags) Names() []string {
	return namesOfBits("RO RW OW RM access update insert delete not_key incomplete variable_flags", uint32(f))
}

// A KeySpec locates a run of keys among a command's arguments.
type KeySpec struct {
	Flags KeyFlags
	// The run starts at Index, or after Keyword, which is sought from Index on (backwards if Index is negative).
	// Index 0 means that only the command's FindKeys knows.
	Index   int
	Keyword string
	// Counted means that the run starts with the number of keys in it.
	Counted bool
	// Last is the offset of the last key from the first, or if negative counts from the end.
	// Limit 2 with Last -1 takes the first half of the remaining arguments.
	Last, Step, Limit int
}

// Keys are all of a command's key specs.
type Keys []KeySpec

// KeyAt is one key.
func KeyAt(index int, flags KeyFlags) Keys { return KeyRange(index, 0, 1, flags) }

// KeysFrom is every argument from index on.
func KeysFrom(index int, flags KeyFlags) Keys { return KeyRange(index, -1, 1, flags) }

// KeyRange is a run as KeySpec describes it.
func KeyRange(index, last, step int, flags KeyFlags) Keys {
	return Keys{{Flags: flags, Index: index, Last: last, Step: step}}
}

// KeysCounted is a number at index, and that many keys after it.
func KeysCounted(index int, flags KeyFlags) Keys {
	return Keys{{Flags: flags, Index: index, Counted: true, Step: 1}}
}

// And joins two lists of specs.
func (k Keys) And(more Keys) Keys { return append(k, more...) }

// A KeyRef is the position of a key among the arguments.
type KeyRef struct {
	Index int
	Flags KeyFlags
}

// KeyRefs appends where the keys of a call are. It finds none of a run whose count is malformed.
func (cmd *Command) KeyRefs(into []KeyRef, args [][]byte) []KeyRef {
	if cmd.FindKeys != nil {
		return append(into, cmd.FindKeys(args)...)
	}
	for i := range cmd.Keys {
		spec := &cmd.Keys[i]
		for at, last := spec.locate(args); at <= last; at += spec.Step {
			into = append(into, KeyRef{at, spec.Flags})
		}
	}
	return into
}

func (spec *KeySpec) locate(args [][]byte) (first, last int) {
	first = spec.start(args)
	switch {
	case first <= 0 || first >= len(args):
		return 0, -1
	case spec.Counted:
		n, _ := number.ParseInt(args[first])
		if n < 0 || n >= int64(len(args)-first) {
			return 0, -1
		}
		return first + 1, first + int(n)
	case spec.Last >= 0:
		return first, min(first+spec.Last, len(args)-1)
	}
	return first, first + (len(args)-first)/max(spec.Limit, 1) + spec.Last
}

func (spec *KeySpec) start(args [][]byte) int {
	if spec.Keyword == "" {
		return spec.Index
	}
	at, direction := spec.Index, 1
	if at < 0 {
		at, direction = len(args)+at, -1
	}
	for ; 0 < at && at < len(args); at += direction {
		if Is(args[at], spec.Keyword) {
			return at + 1
		}
	}
	return 0
}

// LegacyRange returns the first key, last key and step of COMMAND INFO, and whether they miss any keys.
func (k Keys) LegacyRange() (first, last, step int, movable bool) {
	for _, spec := range k {
		fixed := spec.Index > 0 && spec.Keyword == "" && !spec.Counted
		if !fixed || first > 0 && (spec.Step != 1 || last != spec.Index-1) {
			movable = true
			continue
		}
		if first == 0 {
			first, step = spec.Index, spec.Step
		}
		if last = spec.Last; last >= 0 {
			last += spec.Index
		}
		movable = movable || spec.Flags&Incomplete != 0
	}
	return first, last, step, movable
}
