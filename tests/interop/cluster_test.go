package interop

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/redglass/redglass/tests/servers"
)

const keys = 2000

// manage runs redis-cli --cluster, whose exit status tells whether its own checks passed.
func manage(t *testing.T, args ...string) error {
	output, err := exec.Command(servers.Tool(t, "redis-cli"), append([]string{"--cluster-yes", "--cluster"}, args...)...).CombinedOutput()
	if err != nil || strings.Contains(string(output), "[ERR]") {
		return fmt.Errorf("redis-cli --cluster %s: %w\n%s", args, err, output)
	}
	return nil
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// countAll adds one to every key, and checks that none has lost or gained a write.
func countAll(ctx context.Context, client *redis.ClusterClient, want int64) error {
	replies, err := client.Pipelined(ctx, func(p redis.Pipeliner) error {
		for i := range keys {
			p.Incr(ctx, fmt.Sprint("key", i))
		}
		return nil
	})
	for _, reply := range replies {
		if got := reply.(*redis.IntCmd).Val(); err == nil && got != want {
			return fmt.Errorf("%v, want %d", reply, want)
		}
	}
	return err
}

func startMember(t *testing.T) *node {
	return start(t, servers.Redglass, "--cluster-enabled", "yes", "--cluster-node-timeout", "3000")
}

func TestRedisCLIAndGoRedisRunOurCluster(t *testing.T) {
	t.Parallel()
	var nodes []*node
	var addrs []string
	for range 6 {
		n := startMember(t)
		nodes, addrs = append(nodes, n), append(addrs, n.Addr)
	}
	must(t, manage(t, append(append([]string{"create"}, addrs...), "--cluster-replicas", "1")...))
	for _, n := range nodes {
		n.await("CLUSTER INFO", "cluster_state:ok")
	}
	must(t, manage(t, "check", addrs[0]))

	client := redis.NewClusterClient(&redis.ClusterOptions{Addrs: addrs, MaxRedirects: 20, ReadTimeout: patience})
	defer client.Close()
	round := int64(1)
	must(t, countAll(t.Context(), client, round))

	source, target := nodes[0], nodes[1]
	before, resharded := source.do("DBSIZE"), make(chan error, 1)
	reshard := []string{
		"reshard", source.Addr, "--cluster-slots", "100",
		"--cluster-from", source.do("CLUSTER MYID"), "--cluster-to", target.do("CLUSTER MYID"),
	}
	go func() { resharded <- manage(t, reshard...) }()
	for len(resharded) == 0 {
		round++
		must(t, countAll(t.Context(), client, round))
	}
	must(t, <-resharded)
	if source.await("CLUSTER NODES", " 0-99 5461-10922"); source.do("DBSIZE") == before {
		t.Error("no key has moved")
	}
	eventually(t, func() error { return manage(t, "check", addrs[2]) })

	replicaOf(t, target, nodes).awaitCopy(target)
	target.Kill()
	eventually(t, func() error { return readAll(t.Context(), client) })
	must(t, countAll(t.Context(), client, round+1))
	nodes[1] = target.restart()
	nodes[1].await("ROLE", "connected")

	newcomer := startMember(t)
	eventually(t, func() error { return manage(t, "check", addrs[0]) })
	must(t, manage(t, "add-node", newcomer.Addr, source.Addr))
	id := newcomer.do("CLUSTER MYID")
	for _, n := range nodes {
		n.await("CLUSTER NODES", id)
	}
	must(t, manage(t, "del-node", source.Addr, id))
	source.await("CLUSTER INFO", "cluster_known_nodes:6")
}

func replicaOf(t *testing.T, master *node, nodes []*node) *node {
	for _, n := range nodes {
		if strings.HasPrefix(n.do("ROLE"), "[slave 127.0.0.1 "+master.Port+" ") {
			return n
		}
	}
	t.Fatal(master.Port, "has no replica")
	return nil
}

// readAll stops at the first key that is out of reach, and has the client look at the cluster again.
func readAll(ctx context.Context, client *redis.ClusterClient) error {
	client.ReloadState(ctx)
	for i := range 50 {
		if err := client.Get(ctx, fmt.Sprint("key", i)).Err(); err != nil {
			return errors.Join(errors.New("the cluster has not recovered"), err)
		}
	}
	return nil
}

func TestMigrateToAndFromRedis(t *testing.T) {
	t.Parallel()
	ours, theirs := start(t, servers.Redglass), start(t, servers.Redis7)
	ours.writeEveryType("")
	want, names := ours.do("DEBUG DIGEST"), strings.Trim(ours.do("KEYS *"), "[]")
	for _, hop := range [][2]*node{{ours, theirs}, {theirs, ours}} {
		for name := range strings.FieldsSeq(names) {
			hop[0].do("MIGRATE 127.0.0.1 " + hop[1].Port + " " + name + " 0 60000")
		}
		hop[0].await("DBSIZE", "0")
	}
	ours.await("DEBUG DIGEST", want)
}

func TestTwoNodesCannotShareANodesFile(t *testing.T) {
	t.Parallel()
	first := startMember(t)
	second := servers.Redglass.Run(t, first.Dir, "--port", servers.FreePort(t), "--cluster-enabled", "yes")
	eventually(t, func() error {
		if log := second.Log(); !strings.Contains(log, "another process is using nodes.conf") {
			return fmt.Errorf("the second node says %q", log)
		}
		return nil
	})
}
