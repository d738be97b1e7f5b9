package interop

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/redglass/redglass/tests/servers"
)

// A watcher is how one Sentinel is set up. With a quorum of 4 it votes, but can never stand.
type watcher struct {
	program servers.Program
	quorum  int
}

func startSentinel(t *testing.T, w watcher, master *node) *node {
	dir, port := t.TempDir(), servers.FreePort(t)
	file := filepath.Join(dir, "sentinel.conf")
	conf := fmt.Sprintf("bind 127.0.0.1\nport %s\nsentinel monitor m 127.0.0.1 %s %d\n"+
		"sentinel down-after-milliseconds m 2000\nsentinel failover-timeout m 4000\n", port, master.Port, w.quorum)
	if err := os.WriteFile(file, []byte(conf), 0o600); err != nil {
		t.Fatal(err)
	}
	p := w.program.Run(t, dir, file, "--sentinel")
	p.AwaitPort(t, port)
	return connect(t, w.program, p)
}

// A leader with a quorum of 3 needs every vote, so in the mixed groups each side has to count the other's.
func TestSentinelsFailOver(t *testing.T) {
	t.Parallel()
	ours, theirs := servers.Redglass, servers.Redis7
	for name, group := range map[string]struct {
		stores   servers.Program
		watchers []watcher
	}{
		"RealOnesOverOurNodes":      {ours, []watcher{{theirs, 2}, {theirs, 2}, {theirs, 2}}},
		"OursLeadsOverRealNodes":    {theirs, []watcher{{ours, 3}, {ours, 4}, {theirs, 4}}},
		"RealOneLeadsOverRealNodes": {theirs, []watcher{{ours, 4}, {ours, 4}, {theirs, 3}}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			failOver(t, group.stores, group.watchers)
		})
	}
}

func failOver(t *testing.T, stores servers.Program, watchers []watcher) {
	master := start(t, stores)
	heir := start(t, stores, "--replicaof", "127.0.0.1", master.Port, "--replica-priority", "1")
	sibling := start(t, stores, "--replicaof", "127.0.0.1", master.Port)
	heir.awaitCopy(master)
	sibling.awaitCopy(master)

	var sentinels []*node
	options := &redis.FailoverOptions{MasterName: "m"}
	for _, w := range watchers {
		s := startSentinel(t, w, master)
		sentinels, options.SentinelAddrs = append(sentinels, s), append(options.SentinelAddrs, s.Addr)
	}
	for _, s := range sentinels {
		s.await("SENTINEL MASTER m", "num-slaves 2 num-other-sentinels 2")
	}
	client := redis.NewFailoverClient(options)
	defer client.Close()
	if err := client.Set(t.Context(), "before", 1, 0).Err(); err != nil {
		t.Fatal(err)
	}
	heir.awaitCopy(master)

	master.Kill()
	eventually(t, func() error { return client.Set(t.Context(), "after", 2, 0).Err() })
	heir.await("MGET before after", "[1 2]")
	sibling.awaitCopy(heir)
	for i, s := range sentinels {
		s.await("SENTINEL GET-MASTER-ADDR-BY-NAME m", heir.Port)
		if log := s.Log(); watchers[i].quorum == 3 && !strings.Contains(log, "+elected-leader") {
			t.Errorf("Sentinel %d has not led", i)
		}
	}
	master.restart().awaitCopy(heir)
}
