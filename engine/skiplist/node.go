package skiplist

import (
	"unsafe"

	"github.com/redglass/redglass/engine/jemalloc"
	"github.com/redglass/redglass/engine/sds"
)

// The sizes of Redis's own structs, for the memory model.
const (
	listFootprint = 32
	nodeFootprint = 24
	linkFootprint = 16
)

// A Node is one element and its tower. The links follow the struct in the same allocation, as they do in Redis,
// so a hop costs one cache miss.
type Node struct {
	member   sds.String
	backward *Node
	height   int
	score    float64
}

type link struct {
	next *Node
	span int
}

func newNode(height int, score float64, member sds.String) *Node {
	var n *Node
	switch {
	case height == 1:
		n = allocate[[1]link]()
	case height == 2:
		n = allocate[[2]link]()
	case height <= 4:
		n = allocate[[4]link]()
	case height <= 8:
		n = allocate[[8]link]()
	default:
		n = allocate[[MaxHeight]link]()
	}
	n.member, n.score, n.height = member, score, height
	return n
}

// allocate gives the tower a real type, so that the garbage collector knows of its pointers.
func allocate[Tower any]() *Node {
	return &new(struct {
		node  Node
		tower Tower
	}).node
}

func (n *Node) link(level int) *link {
	// In wasm, unsafe.Slice would cost a call.
	return &(*[MaxHeight]link)(unsafe.Add(unsafe.Pointer(n), unsafe.Sizeof(*n)))[:n.height:n.height][level]
}

// Member returns the element's name. The head has none.
func (n *Node) Member() sds.String { return n.member }

// Score returns the element's score.
func (n *Node) Score() float64 { return n.score }

// Height returns the number of levels in the node's tower.
func (n *Node) Height() int { return n.height }

// Next returns the following node on a level below the node's height, or nil.
func (n *Node) Next(level int) *Node { return n.link(level).next }

// Span returns how many ranks the link on a level advances. A link to nil spans the elements that remain.
func (n *Node) Span(level int) int { return n.link(level).span }

// Prev returns the preceding element, or nil for the first.
func (n *Node) Prev() *Node { return n.backward }

// Footprint returns the bytes that Redis would allocate for the node, without its member.
func (n *Node) Footprint() int { return jemalloc.Size(nodeFootprint + n.height*linkFootprint) }
