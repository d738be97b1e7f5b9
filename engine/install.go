package engine

import (
	"github.com/redglass/redglass/engine/commands/strings"
)

// install is the one list of what a node is made of.
func (n *Node) install() {
	s := n.Server
	strings.Install(s)
}
