package sds

// Regrown is the step in which a string that had no room for Needed bytes moved to a larger allocation.
type Regrown struct {
	String    String
	Needed    int
	OldCap    int
	OldHeader Header
}

// Written is the step in which Count bytes were stored at Offset.
type Written struct {
	String        String
	Offset, Count int
	OldLen        int
}
