package replication_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/redglass/redglass/engine/digest"
	"github.com/redglass/redglass/engine/replication"
	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/world"
)

type lab struct {
	*testing.T
	*world.World
}

func newLab(t *testing.T) lab { return lab{t, world.New(1, time.Unix(1_700_000_000, 0))} }

// node starts a master, or a replica of the one given.
func (l lab) node(of *world.Machine, conf string) *world.Machine {
	if of != nil {
		conf += "\nreplicaof " + of.Host + " 6379"
	}
	m, err := l.AddNode(fmt.Sprint("node", len(l.Machines)), "repl-backlog-size 16kb\n"+conf)
	if err != nil {
		l.Fatal(err)
	}
	return m
}

func (l lab) want(m *world.Machine, command, prefix string) {
	l.Helper()
	if got := m.Do(strings.Fields(command)...); !strings.HasPrefix(string(got.Text), prefix) {
		l.Fatalf("%s on %s: %q, want %q", command, m.Name, got.Text, prefix)
	}
}

func (l lab) wantInfo(m *world.Machine, lines ...string) {
	l.Helper()
	for _, line := range lines {
		if info := string(m.Do("INFO", "stats", "replication").Text); !strings.Contains(info, line+"\r\n") {
			l.Fatalf("%s lacks %s:\n%s", m.Name, line, info)
		}
	}
}

func (l lab) converge(master *world.Machine, replicas ...*world.Machine) {
	l.Helper()
	for _, m := range replicas {
		if !l.RunUntil(20*time.Second, func() bool {
			link := m.Node.Replication.Master
			return link != nil && link.Phase == replication.Connected && m.Node.Offset == master.Node.Offset &&
				m.Node.Replication.ID == master.Node.Replication.ID
		}) || digest.Of(m.Node.Space) != digest.Of(master.Node.Space) {
			l.Fatalf("%s has not caught up:\n%s", m.Name, m.Do("INFO", "replication", "keyspace").Text)
		}
	}
}

func TestWritesDuringAFullSyncFollowTheSnapshot(t *testing.T) {
	for _, diskless := range []string{"yes", "no"} {
		l := newLab(t)
		master := l.node(nil, "rdb-key-save-delay 100000\nrepl-diskless-sync "+diskless)
		master.Do("SELECT", "3")
		for i := range 20 {
			master.Do("RPUSH", fmt.Sprint("list", i), "before")
		}
		replica, held := l.node(master, ""), 0
		for i := range 100 {
			master.Do("RPUSH", fmt.Sprint("list", i%20), "during")
			l.World.Run(100 * time.Millisecond)
			for _, p := range master.Node.Replication.Replicas {
				held = max(held, p.Held())
			}
		}
		if l.converge(master, replica); held == 0 {
			t.Error("no write came during the sync")
		}
		l.wantInfo(master, "sync_full:1")
		l.want(replica, "SET k v", "READONLY")
	}
}

func TestTheBacklogDecidesBetweenPartialAndFullSync(t *testing.T) {
	l := newLab(t)
	master := l.node(nil, "")
	replica := l.node(master, "")
	l.converge(master, replica)
	master.Do("SELECT", "2")
	for _, size := range []int{10, 15_000, 17_000} {
		l.Cut(master, replica)
		l.Disconnect(master, replica)
		master.Do("APPEND", "k", strings.Repeat("x", size))
		l.HealAll()
		l.converge(master, replica)
	}
	l.wantInfo(master, "sync_full:2", "sync_partial_ok:2", "sync_partial_err:1")
}

func TestAChainAndItsSiblingsGoOnAfterAPromotion(t *testing.T) {
	l := newLab(t)
	old := l.node(nil, "requirepass secret\nmasterauth secret")
	old.Do("AUTH", "secret")
	heir, sibling := l.node(old, "masterauth secret"), l.node(old, "masterauth secret")
	leaf := l.node(sibling, "")
	l.converge(old, heir, sibling, leaf)
	old.Do("SET", "a", "1")
	l.converge(old, heir, sibling, leaf)

	l.Partition(old)
	l.want(old, "SET lost 1", "OK")
	l.want(heir, "REPLICAOF NO ONE", "OK")
	heir.Do("SET", "b", "2")
	sibling.Do("REPLICAOF", heir.Host, "6379")
	l.converge(heir, sibling, leaf)
	l.wantInfo(heir, "sync_full:0", "sync_partial_ok:1")
	l.wantInfo(sibling, "sync_full:1")

	l.HealAll()
	old.Do("CONFIG", "SET", "masterauth", "")
	old.Do("REPLICAOF", heir.Host, "6379")
	l.converge(heir, old)
	l.wantInfo(heir, "sync_full:1") // its extra write is past the branch
}

func TestAReplicaHidesExpiredKeysAndLeavesDeletingToItsMaster(t *testing.T) {
	l := newLab(t)
	master := l.node(nil, "")
	replica := l.node(master, "")
	master.Do("SET", "k", "v", "EX", "10")
	l.converge(master, replica)
	master.Freeze()
	l.World.Run(11 * time.Second)
	if replica.Do("GET", "k").Kind != resp.Null || replica.Do("DBSIZE").Int != 1 {
		t.Fatal("the replica showed or deleted the key")
	}
	master.Thaw()
	l.World.Run(time.Second)
	l.want(replica, "DBSIZE", "0")
}

func TestWaitAndMinReplicasNoticeAFrozenReplica(t *testing.T) {
	l := newLab(t)
	master := l.node(nil, "min-replicas-to-write 1\nmin-replicas-max-lag 2")
	l.want(master, "SET k v", "NOREPLICAS")
	replica := l.node(master, "appendonly yes")
	l.converge(master, replica)
	client := master.Connect(master.Addr())
	client.Do(0, "SET", "k", "1")
	if got := client.Do(10*time.Millisecond, "WAIT", "1", "0"); got.Int != 1 {
		t.Fatalf("WAIT gave %+v", got)
	}
	if got := client.Do(5*time.Second, "WAITAOF", "0", "1", "0"); len(got.Items) != 2 || got.Items[1].Int != 1 {
		t.Fatalf("WAITAOF gave %+v", got)
	}
	replica.Freeze()
	client.Do(0, "SET", "k", "2")
	if got := client.Do(time.Minute, "WAIT", "1", "4000"); got.Kind != resp.Integer || got.Int != 0 {
		t.Fatalf("WAIT gave %+v", got)
	}
	l.want(master, "SET k v", "NOREPLICAS")
}

func TestFailoverSwapsRolesWithoutLosingAWrite(t *testing.T) {
	l := newLab(t)
	master := l.node(nil, "")
	replica := l.node(master, "")
	l.converge(master, replica)
	replica.Freeze()
	master.Do("SET", "k", "v")
	l.want(master, "FAILOVER TIMEOUT 50", "OK")
	l.World.Run(time.Second)
	l.wantInfo(master, "role:master", "master_failover_state:no-failover")

	l.want(master, "FAILOVER", "OK")
	replica.Thaw()
	if got := master.Connect(master.Addr()).Do(5*time.Second, "SET", "late", "v"); !strings.HasPrefix(string(got.Text), "READONLY") {
		t.Fatalf("a write during the failover got %q", got.Text)
	}
	l.converge(replica, master)
	l.want(replica, "GET k", "v")
	l.wantInfo(replica, "sync_full:0")
}

func TestARestartGoesOnFromThePositionInTheRDB(t *testing.T) {
	l := newLab(t)
	master := l.node(nil, "")
	replica := l.node(master, "")
	l.converge(master, replica)
	master.Do("SELECT", "2")
	for _, m := range []*world.Machine{replica, master} {
		master.Do("INCR", "before")
		l.converge(master, replica)
		m.Do("SHUTDOWN", "SAVE", "NOW")
		if m == replica {
			master.Do("INCR", "meanwhile")
		}
		if err := m.Restart(); err != nil {
			t.Fatal(err)
		}
		l.converge(master, replica)
		l.wantInfo(master, "sync_partial_ok:1", "sync_partial_err:0")
	}
}
