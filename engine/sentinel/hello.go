package sentinel

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
)

const helloChannel = "__sentinel__:hello"

// A Hello is how a Sentinel makes itself known, and spreads its view of who the master is.
type Hello struct {
	Host  string
	Port  int
	ID    string
	Epoch int64

	Master      string
	MasterHost  string
	MasterPort  int
	ConfigEpoch int64
}

func (h Hello) String() string {
	return fmt.Sprintf("%s,%d,%s,%d,%s,%s,%d,%d", h.Host, h.Port, h.ID, h.Epoch, h.Master, h.MasterHost, h.MasterPort, h.ConfigEpoch)
}

// ParseHello undoes [Hello.String].
func ParseHello(text string) (h Hello, ok bool) {
	f := strings.Split(text, ",")
	if len(f) != 8 || strings.ContainsAny(text, " \r\n") {
		return h, false
	}
	return Hello{f[0], atoi(f[1]), f[2], int64(atoi(f[3])), f[4], f[5], atoi(f[6]), int64(atoi(f[7]))}, true
}

func (in *Instance) sayHello() {
	m, t := in.master, in.master.sentinel
	host := t.announceIP
	if local := in.commands.LocalAddr(); host == "" && local != "" {
		host, _ = server.SplitAddr(local)
	}
	if host == "" {
		return // the connection is not open yet
	}
	current := m.Current()
	hello := Hello{host, cmp.Or(t.announcePort, t.server.Settings.Port), t.ID, t.Epoch, m.Name, current.Host, current.Port, m.ConfigEpoch}
	in.greetedAt = t.now()
	in.commands.Send(nil, "PUBLISH", helloChannel, hello.String())
}

func (t *Sentinel) readHello(message resp.Value) {
	if len(message.Items) == 3 {
		t.heard(string(message.Items[2].Text))
	}
}

func (t *Sentinel) heard(text string) {
	hello, ok := ParseHello(text)
	m := t.Master(hello.Master)
	if !ok || m == nil || hello.ID == t.ID {
		return
	}
	peer := m.discoverPeer(hello.ID, hello.Host, hello.Port)
	peer.heardHelloAt = t.now()
	t.adoptEpoch(hello.Epoch)
	if hello.ConfigEpoch <= m.ConfigEpoch {
		return
	}
	m.ConfigEpoch, t.unsaved = hello.ConfigEpoch, true
	if !m.isAt(hello.MasterHost, hello.MasterPort) {
		peer.announce("+config-update-from")
		m.switchTo(hello.MasterHost, hello.MasterPort)
	} else if m.Failover.Phase != Idle && m.Failover.Epoch < m.ConfigEpoch {
		m.abort("superseded") // a later failover has gone back to this master, and ending ours would undo it here alone
	}
}

// discoverPeer forgets any other record with that ID or address, so that no Sentinel counts twice towards a majority.
func (m *Master) discoverPeer(id, host string, port int) *Instance {
	if i := slices.IndexFunc(m.Peers, func(p *Instance) bool { return p.RunID == id && p.isAt(host, port) }); i >= 0 {
		return m.Peers[i]
	}
	m.Peers = slices.DeleteFunc(m.Peers, func(p *Instance) bool {
		replaced := p.RunID == id || p.isAt(host, port)
		if replaced {
			p.disconnect()
		}
		return replaced
	})
	peer := m.newInstance(PeerKind, host, port)
	peer.RunID, m.Peers, m.sentinel.unsaved = id, append(m.Peers, peer), true
	peer.announce("+sentinel")
	return peer
}
