package cluster_test

import (
	"errors"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/redglass/redglass/engine/cluster"
	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/world"
)

func (g *group) newcomer(conf string) *world.Machine {
	m, err := g.AddNode("newcomer", "cluster-enabled yes\ncluster-node-timeout 1000\n"+conf)
	if err != nil {
		g.t.Fatal(err)
	}
	return m
}

func (g *group) wantKnown(n int, machines ...*world.Machine) {
	g.t.Helper()
	for _, m := range machines {
		if got := len(m.Node.Cluster.Members); got != n {
			g.t.Fatalf("%s knows %d nodes, want %d", m.Name, got, n)
		}
	}
}

func TestGossipSpreadsMeetingAndForgetting(t *testing.T) {
	g := newGroup(t, 0, "")
	m := g.newcomer("")
	g.want(m, "CLUSTER MEET 10.0.0.1 6379", "OK")
	g.want(m, "CLUSTER MEET 10.0.0.99 6379", "OK")
	g.Run(3 * time.Second)
	g.wantKnown(4, g.Machines...)
	g.want(m, "GET foo", "MOVED 12182 10.0.0.3:6379")
	g.want(g.a, "CLUSTER FORGET "+id(m), "OK")
	g.Run(2 * time.Minute)
	g.wantKnown(3, g.a, g.b, g.c)
	g.want(m, "CLUSTER RESET HARD", "OK")
	g.want(m, "GET foo", "CLUSTERDOWN Hash slot not served")
}

func TestMastersWithOneEpochAndOneSlotSettleBoth(t *testing.T) {
	g := &group{t: t, World: world.New(1, time.Unix(1_700_000_000, 0))}
	a, b := g.newcomer(""), g.newcomer("")
	g.want(a, "CLUSTER ADDSLOTSRANGE 0 9000", "OK")
	g.want(b, "CLUSTER ADDSLOTSRANGE 8000 16383", "OK")
	g.want(a, "CLUSTER MEET 10.0.0.2 6379", "OK")
	g.Run(3 * time.Second)
	if id(b) < id(a) {
		a = b
	}
	g.wantOwner(8500, a)
}

func TestTheBusIsAsClosedAsTheNode(t *testing.T) {
	g := newGroup(t, 0, "requirepass secret\nuser reader on >word ~* +@all -@admin")
	g.want(g.a, "SET b 1", "OK")
	m := g.newcomer("masterauth guess")
	g.want(m, "CLUSTER MEET 10.0.0.1 6379", "OK")
	g.Run(3 * time.Second)
	g.wantKnown(3, g.a)
	g.wantKnown(1, m)
	g.want(g.b, "AUTH reader word", "OK")
	g.want(g.b, "CLUSTER BUS", "NOPERM")
}

func TestADamagedNodesFileStopsTheStart(t *testing.T) {
	g := newGroup(t, 0, "")
	good := string(g.a.Disk.Content("nodes.conf"))
	for _, bad := range []string{good[:60], strings.Replace(good, "myself,", "", 1), strings.Replace(good, "0-5460", "0-99999", 1)} {
		if g.a.Disk.Put("nodes.conf", []byte(bad)); g.a.Restart() == nil {
			t.Errorf("started from:\n%s", bad)
		}
	}
	g.a.Disk.Put("nodes.conf", []byte(strings.ReplaceAll(good, "\n", "\r\n\r\n")))
	g.restart(g.a)
	g.wantOwner(0, g.a)
}

func TestAMessageReadsBackAndDamageIsRefusedOrHarmless(t *testing.T) {
	g := newGroup(t, 1, "")
	var frame []byte
	g.OnPacket = func(p *world.Packet, _ world.Fate) {
		if m, rest, err := cluster.ReadMessage(p.Data); err == nil && len(rest) == 0 && m.Kind == cluster.Ping && p.From == g.a {
			frame = p.Data
		}
	}
	g.Run(time.Second)
	m, _, err := cluster.ReadMessage(frame)
	if err != nil || m.Sender != id(g.a) || m.Claim.Slots.String() != "0-5460" || len(m.Gossip) != 2 {
		t.Fatalf("%+v, %v", m, err)
	}
	for i := range frame {
		if _, _, err := cluster.ReadMessage(frame[:i]); !errors.Is(err, resp.ErrIncomplete) {
			t.Fatalf("cut at %d: %v", i, err)
		}
		for _, b := range []byte{0, '\n', 0x7f, 0xff} {
			damaged := append(append(frame[:i:i], b), frame[i+1:]...)
			if read, _, err := cluster.ReadMessage(damaged); err == nil {
				if again, _, err := cluster.ReadMessage(read.Append(nil)); err != nil || !reflect.DeepEqual(again, read) {
					t.Fatalf("byte %d as %#x: %+v, %v", i, b, read, err)
				}
			}
		}
	}
}
