// Package trace lets an observer watch a node's structures while they work.
//
// A structure reports each step worth seeing, at a moment when it is safe to read:
//
//	if d.hook.On() {
//		d.hook.Emit(BucketMoved{...})
//	}
//
// The observer then reads the live structure. It must change nothing, so that a run is the same watched or not.
package trace

// A Step is a plain value, declared in the steps.go of the package that emits it.
// The structures and bytes that it points to are only valid until Observe returns.
type Step any

// An Observer is told of each step as it happens.
type Observer interface {
	Observe(Step)
}

// ObserverFunc makes an Observer of a function.
type ObserverFunc func(Step)

// Observe calls f.
func (f ObserverFunc) Observe(step Step) { f(step) }

// A Hook is shared by all the structures of one node. A nil Hook is always off.
type Hook struct {
	observer Observer
	muted    bool
	on       bool // follows from the other two, so that a trace point reads one byte
}

// Attach sets the observer, or removes it if given nil, and returns the one before.
func (h *Hook) Attach(observer Observer) (previous Observer) {
	previous, h.observer = h.observer, observer
	h.Mute(h.muted)
	return previous
}

// Mute turns the hook off, or on again, whoever is attached. An observer may call it when it has seen enough.
func (h *Hook) Mute(muted bool) { h.muted, h.on = muted, h.observer != nil && !muted }

// On reports whether anybody watches. Checking it first avoids building a step for nobody.
func (h *Hook) On() bool { return compiledIn && h != nil && h.on }

// Emit hands a step to the observer. The hook is off meanwhile, so the observer's own reads emit nothing.
func (h *Hook) Emit(step Step) {
	observer := h.Attach(nil)
	observer.Observe(step)
	h.Attach(observer)
}
