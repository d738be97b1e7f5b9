package cluster_test

import (
	"slices"
	"testing"
	"time"
)

func TestOnlyTheOwnerServesAKey(t *testing.T) {
	g := newGroup(t, 3, "")
	g.want(g.a, "SET foo 1", "MOVED 12182 10.0.0.3:6379")
	g.want(g.c, "MSET foo 1 {foo}2 2", "OK")
	g.want(g.c, "MGET foo a", "CROSSSLOT")
	g.want(g.c, "SELECT 1", "ERR SELECT is not allowed")
	g.want(g.a, "SET b 1", "OK")
	g.Run(time.Second)
	replica := g.replicas[2]
	g.want(replica, "GET foo", "MOVED 12182 10.0.0.3:6379")
	g.want(replica, "READONLY", "OK")
	g.want(replica, "GET foo", "1")
	g.want(replica, "EVAL_RO return(redis.call('GET',KEYS[1])) 1 foo", "1")
	g.want(replica, "SET foo 2", "MOVED")
	g.want(replica, "GET b", "MOVED 3300")
	g.want(replica, "CLUSTER COUNTKEYSINSLOT 12182", "2")
	g.want(g.a, "CLUSTER SLOTS", "[[0 5460 [10.0.0.1 6379 "+id(g.a)+" []] [10.0.0.4 6379 ")
}

func TestATransactionOrScriptStaysInOneSlot(t *testing.T) {
	g := newGroup(t, 0, "")
	for _, step := range [][2]string{
		{"MULTI", "OK"}, {"SET foo 1", "QUEUED"}, {"SET a 1", "QUEUED"}, {"EXEC", "CROSSSLOT"},
		{"MULTI", "OK"}, {"SET b 1", "MOVED"}, {"EXEC", "EXECABORT"},
		{"EVAL return(redis.call('GET','b')) 0", "ERR Script attempted to access a non local key"},
		{"EVAL #!lua\nreturn(redis.call('GET','a')) 1 foo", "ERR Script attempted to access keys that do not hash"},
		{"DBSIZE", "0"},
	} {
		g.want(g.c, step[0], step[1])
	}
}

func TestAMovingSlotIsSplitBetweenTwoNodes(t *testing.T) {
	g := newGroup(t, 3, "")
	source, target := g.c, g.a
	g.want(source, "MSET foo 1 {foo}2 2", "OK")
	blocked, subscribed := g.listen(source, "BLPOP {foo}list 0"), g.listen(source, "SSUBSCRIBE foo")
	g.want(target, "CLUSTER SETSLOT 12182 IMPORTING "+id(source), "OK")
	g.want(source, "CLUSTER SETSLOT 12182 MIGRATING "+id(target), "OK")
	g.listen(source, "MIGRATE 10.0.0.1 6379 foo 0 0")
	g.Run(time.Second)

	g.want(source, "GET {foo}2", "2")
	g.want(source, "GET foo", "ASK 12182 10.0.0.1:6379")
	g.want(source, "MGET foo {foo}2", "TRYAGAIN")
	g.want(source, "CLUSTER GETKEYSINSLOT 12182 10", "[{foo}2]")
	g.want(source, "CLUSTER SETSLOT 12182 NODE "+id(target), "ERR Can't assign")
	for _, step := range [][2]string{
		{"GET foo", "MOVED"}, {"ASKING", "OK"}, {"GET foo", "1"}, {"GET foo", "MOVED"},
		{"ASKING", "OK"}, {"MGET foo {foo}2", "TRYAGAIN"},
		{"ASKING", "OK"}, {"MULTI", "OK"}, {"GET foo", "QUEUED"}, {"INCR foo", "QUEUED"}, {"EXEC", "[1 2]"},
		{"ASKING", "OK"}, {"EVAL return(redis.call('GET',KEYS[1])) 1 foo", "2"},
	} {
		g.want(target, step[0], step[1])
	}

	g.listen(source, "MIGRATE 10.0.0.1 6379 {foo}2 0 0")
	g.Run(time.Second)
	g.want(target, "CLUSTER SETSLOT 12182 NODE "+id(target), "OK")
	g.Run(time.Second)
	g.wantOwner(12182, target)
	g.want(g.replicas[0], "DBSIZE", "2")
	g.want(g.replicas[2], "DBSIZE", "0")
	if !slices.Equal(*blocked, []string{"MOVED 12182 10.0.0.1:6379"}) || !slices.Contains(*subscribed, "[sunsubscribe foo 0]") {
		t.Errorf("the blocked client heard %q, and the subscriber %q", *blocked, *subscribed)
	}
}

func TestAMoveSurvivesARestart(t *testing.T) {
	g := newGroup(t, 0, "")
	g.want(g.c, "CLUSTER SETSLOT 12182 MIGRATING "+id(g.a), "OK")
	g.restart(g.c)
	g.want(g.c, "GET foo", "CLUSTERDOWN The cluster is down")
	g.Run(3 * time.Second)
	g.want(g.c, "GET foo", "ASK 12182 10.0.0.1:6379")
}

func TestChannelsReachEveryNodeAndShardChannelsOneShard(t *testing.T) {
	g := newGroup(t, 3, "")
	everywhere, shard := g.listen(g.replicas[0], "SUBSCRIBE news"), g.listen(g.replicas[2], "SSUBSCRIBE foo")
	g.want(g.a, "PUBLISH news one", "0")
	g.want(g.a, "SPUBLISH foo two", "MOVED")
	g.want(g.c, "SPUBLISH foo two", "0")
	g.Run(time.Second)
	if got := slices.Concat((*everywhere)[1:], (*shard)[1:]); !slices.Equal(got, []string{"[message news one]", "[smessage foo two]"}) {
		t.Error(got)
	}
}

func TestSlotsWithNoMasterTakeTheClusterDownUnlessThatIsAllowed(t *testing.T) {
	g := newGroup(t, 0, "")
	blocked := g.listen(g.a, "BLPOP b 0")
	g.c.Crash()
	g.Run(3 * time.Second)
	if !slices.Equal(*blocked, []string{"CLUSTERDOWN The cluster is down"}) {
		t.Errorf("the blocked client heard %q", *blocked)
	}
	g.want(g.a, "CONFIG SET cluster-allow-reads-when-down yes", "OK")
	g.want(g.a, "GET b", "nil")
	g.want(g.a, "SET b 1", "CLUSTERDOWN The cluster is down and only accepts read commands")
	g.want(g.a, "CONFIG SET cluster-require-full-coverage no", "OK")
	g.Run(time.Second)
	g.want(g.a, "SET b 1", "OK")
}
