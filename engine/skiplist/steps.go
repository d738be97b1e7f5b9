package skiplist

// A Place is a node of a list and its rank. The head has rank 0.
type Place struct {
	List *List
	Node *Node
	Rank int
}

// In returns the list that a step is in.
func (p Place) In() *List { return p.List }

// SearchBegun is the step in which a search for Cut starts at the head, on the top Level in use.
type SearchBegun struct {
	Place
	Cut   Cut
	Level int
}

// Hopped is the step in which a search followed a link from From to Place, adding Span to its running rank.
type Hopped struct {
	Place
	Cut   Cut
	Level int
	From  *Node
	Span  int
}

// Dropped is the step in which a search left Level, because the link from Place leads to nil or past the cut.
// Leaving level 0 ends the search: Place is then the last node before the cut.
type Dropped struct {
	Place
	Cut   Cut
	Level int
}

// Ranked is the step in which the spans of the search just ended gave the rank of the element at Place.
type Ranked struct {
	Place
}

// Walked is the step in which a range took the element at Place, going along level 0 or the backward links.
type Walked struct {
	Place
	Backward bool
}

// HeightDrawn is the step in which the element that Cut names, about to be linked after Place, got its tower:
// Height-1 draws came up, each one time in [Odds], and the next did not.
type HeightDrawn struct {
	Place
	Cut    Cut
	Height int
}

// Linked is the step just after the element at Place was linked on all its levels. The list was OldHeight high before.
type Linked struct {
	Place
	OldHeight int
}

// Unlinking is the step just before the element at Place is removed.
type Unlinking struct {
	Place
}

// Unlinked is the step just after Removed, which followed Place, was removed. The list was OldHeight high before.
type Unlinked struct {
	Place
	Removed   *Node
	OldHeight int
}

// Rescored is the step in which the element at Place changed its score and, being still in order, stayed put.
type Rescored struct {
	Place
	OldScore float64
}
