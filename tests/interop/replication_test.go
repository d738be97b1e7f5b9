package interop

import (
	"strings"
	"testing"

	"github.com/redglass/redglass/tests/servers"
)

// writeEveryType includes writes whose effects hang on time or chance, in another database, a transaction and a script.
func (n *node) writeEveryType(prefix string) {
	n.t.Helper()
	for _, command := range []string{
		"SET @text v EX 1000", "INCRBYFLOAT @float 0.1", "RPUSH @list a 1 " + strings.Repeat("x", 9000), "HSET @hash f 1 g 2",
		"SADD @set a b c d", "SPOP @set", "SADD @numbers 1 2 3", "ZADD @zset 1.5 a 2 b", "PFADD @hll a b", "GEOADD @geo 13 38 p",
		"XADD @stream * f 1", "XGROUP CREATE @stream g 0", "XREADGROUP GROUP g c STREAMS @stream >", "COPY @hash @copy DB 3",
		"EVAL redis.call('SET',KEYS[1],redis.call('TIME')[2]);return(redis.call('INCR',KEYS[1])) 1 @script",
	} {
		n.do(strings.ReplaceAll(command, "@", prefix))
	}
}

func TestReplicationInBothDirections(t *testing.T) {
	t.Parallel()
	for name, programs := range map[string][2]servers.Program{
		"RedisFollowsUs": {servers.Redglass, servers.Redis7},
		"WeFollowRedis":  {servers.Redis7, servers.Redglass},
	} {
		for _, diskless := range []string{"yes", "no"} {
			t.Run(name+"/diskless="+diskless, func(t *testing.T) {
				t.Parallel()
				master := start(t, programs[0], "--repl-diskless-sync", diskless, "--repl-backlog-size", "32kb")
				master.do("DEBUG POPULATE 20000")
				master.writeEveryType("before")
				replicate(master, start(t, programs[1], "--replicaof", "127.0.0.1", master.Port))
			})
		}
	}
}

func replicate(master, replica *node) {
	replica.awaitCopy(master)
	master.writeEveryType("streamed")
	replica.awaitCopy(master)

	master.do("CLIENT KILL TYPE replica")
	master.writeEveryType("resumed")
	replica.awaitCopy(master)
	master.await("INFO stats", "sync_full:1\r\nsync_partial_ok:1\r\n")

	replica.do("SAVE")
	replica.Kill()
	master.writeEveryType("restarted")
	replica = replica.restart()
	replica.awaitCopy(master)
	master.await("INFO stats", "sync_full:1\r\nsync_partial_ok:2\r\n")

	replica.do("SAVE")
	replica.Kill()
	master.do("SET overflow "+strings.Repeat("x", 100_000), "SET overflow "+strings.Repeat("y", 100_000))
	replica = replica.restart()
	replica.awaitCopy(master)
	master.await("INFO stats", "sync_full:2\r\nsync_partial_ok:2\r\n")

	master.await("INFO replication", "state=online")
	master.do("FAILOVER")
	replica.await("ROLE", "master")
	replica.writeEveryType("swapped")
	master.awaitCopy(replica)
	replica.await("INFO stats", "sync_full:0\r\nsync_partial_ok:1\r\n")
}
