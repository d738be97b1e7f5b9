package quicklist

// A Place is one node of a list.
type Place struct {
	List *Quicklist
	Node *Node
}

// In returns the list that a step is in.
func (p Place) In() *Quicklist { return p.List }

// Hopped is the step in which a search by index passed a whole node, with Remaining elements to go before it did.
type Hopped struct {
	Place
	Remaining int
}

// Entered is the step in which work began inside a node. The listpack steps that follow belong to it.
// The counts of the node and the list catch up with those steps at Changed.
type Entered struct {
	Place
}

// Changed is the step in which elements had been added to, replaced in or removed from a node.
type Changed struct {
	Place
}

// NodeAdded is the step in which a new node was linked in. Beside is the node that could not take its element, if any.
type NodeAdded struct {
	Place
	Beside *Node
}

// NodeRemoving is the step just before a node is unlinked with all its elements.
type NodeRemoving struct {
	Place
}

// NodeRemoved is the step in which the gap left by a node of Count elements closed. Prev and Next may be nil.
type NodeRemoved struct {
	List       *Quicklist
	Prev, Next *Node
	Count      int
}

// In returns the list that lost the node.
func (r NodeRemoved) In() *Quicklist { return r.List }

// Split is the step in which the later elements of a full node moved to the new node Rest.
type Split struct {
	Place
	Rest *Node
}

// Merged is the step in which a node took over the Count elements of the node that followed it.
type Merged struct {
	Place
	Count int
}

// Compressed is the step in which a node's content was replaced by LZF.
type Compressed struct {
	Place
}

// Decompressed is the step in which StoredSize bytes of LZF were inflated. If OnlyToRead, the node stays compressed.
type Decompressed struct {
	Place
	StoredSize int
	OnlyToRead bool
}
