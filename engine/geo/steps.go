package geo

// Encoded is the step in which the coordinates of Member became the bits of Cell, and so its score.
type Encoded struct {
	Member []byte
	Point  Point
	Cell   Cell
}

// A Search is an area and the cells that cover it.
type Search struct {
	Area  Area
	Cells []Cell
}

// CellsChosen is the step in which a search picked its cells.
type CellsChosen struct {
	Search
}

// CellOpened is the step in which a search began to read the scores of Cells[Index].
type CellOpened struct {
	Search
	Index int
}

// Measured is the step in which a member of Cells[Index] proved to be inside the area or outside it.
type Measured struct {
	Search
	Index    int
	Member   []byte
	Point    Point
	Distance float64
	Inside   bool
}
