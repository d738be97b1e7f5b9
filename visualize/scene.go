package visualize

// A Scene is what a view makes of a step. Drawing is put off, as most steps of a long command are only counted.
// The zero Scene means that the step is not the view's.
type Scene struct {
	Weight Weight
	// Work is the phrase that names what the step counts as, such as a comparison, if it counts.
	Work string
	// Draw reads the live structure, so it is only good until that changes. It is nil if the step needs no frame.
	Draw func(*Frame)
}

// A Weight says how much a step deserves a frame when there are too many.
type Weight uint8

// The weights.
const (
	// Routine steps come in runs, of which the first few say it all.
	Routine Weight = iota
	Notable
	// A Milestone is shown even after a command has had its share of frames.
	Milestone
)
