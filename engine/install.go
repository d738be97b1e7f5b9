package engine

import (
	"github.com/redglass/redglass/engine/acl"
	"github.com/redglass/redglass/engine/cluster"
	"github.com/redglass/redglass/engine/commands/bitmaps"
	"github.com/redglass/redglass/engine/commands/bloom"
	"github.com/redglass/redglass/engine/commands/configuration"
	"github.com/redglass/redglass/engine/commands/connection"
	"github.com/redglass/redglass/engine/commands/debug"
	"github.com/redglass/redglass/engine/commands/geo"
	"github.com/redglass/redglass/engine/commands/hashes"
	"github.com/redglass/redglass/engine/commands/hyperloglog"
	"github.com/redglass/redglass/engine/commands/introspection"
	"github.com/redglass/redglass/engine/commands/keys"
	"github.com/redglass/redglass/engine/commands/lists"
	"github.com/redglass/redglass/engine/commands/migrate"
	"github.com/redglass/redglass/engine/commands/sets"
	"github.com/redglass/redglass/engine/commands/sorting"
	"github.com/redglass/redglass/engine/commands/streams"
	"github.com/redglass/redglass/engine/commands/strings"
	"github.com/redglass/redglass/engine/commands/transactions"
	"github.com/redglass/redglass/engine/commands/zsets"
	"github.com/redglass/redglass/engine/eviction"
	"github.com/redglass/redglass/engine/expiry"
	"github.com/redglass/redglass/engine/monitoring"
	"github.com/redglass/redglass/engine/pubsub"
	"github.com/redglass/redglass/engine/replication"
	"github.com/redglass/redglass/engine/scripting"
	"github.com/redglass/redglass/engine/tracking"
	"github.com/redglass/redglass/persist"
)

// install is the one list of what a node is made of.
func (n *Node) install() {
	s := n.Server
	introspection.Install(s)
	debug.Install(s)
	connection.Install(s)
	keys.Install(s)
	strings.Install(s)
	lists.Install(s)
	sets.Install(s)
	zsets.Install(s)
	geo.Install(s)
	sorting.Install(s)
	streams.Install(s)
	bitmaps.Install(s)
	hyperloglog.Install(s)
	bloom.Install(s)

	transactions.Install(s)
	tracking.Install(s)
	n.PubSub = pubsub.Install(s)
	acl.Install(s, n.PubSub)
	monitoring.Install(s)
	n.Expiry = expiry.Install(s)
	hashes.Install(s, n.Expiry)
	n.Eviction = eviction.Install(s)
	n.Store = persist.Install(s)
	n.Scripting = scripting.Install(s)
	n.Store.Libraries = n.Scripting
	n.Replication = replication.Install(s, n.Store)
	migrate.Install(s, n.Store)
	n.Cluster = cluster.Install(s, n.PubSub, n.Replication)

	configuration.Install(s)
}
