package experiment_test

import (
	"strings"
	"testing"

	"github.com/redglass/redglass/tests/course/proof"
	"github.com/redglass/redglass/ui/experiment"
)

const oneServer = `
# Every form that a real server can follow.
SET k "two words => and | more"  => OK
GET k                            => "two words => and | more"
GET none                         => nil
INCR k                           => error ERR value is not
3x RPUSH l item:$i               => 3
8..9× RPUSH l ${i}th             => 5
LRANGE l 0 -1                    => [item:1, item:2, item:3, 8th, 9th]
LRANGE l 0 -1 | 2                => item:*
LRANGE l 0 -1 | count | as size  => 4..
LLEN l                           => $size
LLEN l | minus $size             => not 1
pipe 1000x SADD s m$i | sum      => 1000
5x SET once $i NX | tally nil    => 4
SRANDMEMBER s                    => nil or m*
SADD t b a
SMEMBERS t                       => {a, b}
SET long ${ab*30}
DEBUG SDSLEN long | val_sds_len  => 60
CONFIG GET hz | hz               => 10
INFO keyspace | keys             => 6
EVAL "local n = 1
      return n + 1" 0            => 2
B> BLPOP q 0                     => blocks
B> ...                           => nothing
RPUSH q job
B> ...                           => [q, job]
B> ! send "PI"
B> ! send "NG\r\n"
B> ...                           => PONG
B> ! close
B> ...                           => closed
SET brief 1 PX 100
within 5s EXISTS brief           => 0
! new
! start main appendonly yes; appendfsync always
2x INCR n
! crash
PING                             => closed
! truncate appendonlydir/appendonly.aof.1.incr.aof 3
! restart
GET n                            => 1
! files | count                  => 3
! file appendonlydir/appendonly.aof.1.incr.aof => *INCR*
`

const manyServers = `
! start m repl-diskless-sync-delay 0
! start r replicaof $m 6379
SET k 1
r> within 5s GET k         => 1
! cut m r
SET k 2
B@r> GET k                 => 1
! heal
r> within 1s GET k         => 2
! freeze r
WAIT 1 0                   => blocks
! thaw r
...                        => 1
far> ! distance 25ms
! elapsed
far> 10x PING
! elapsed                  => 500
! power-cut m
! restart m
DBSIZE                     => 0
! new
! start a
! start b
! cluster 2 a b
within 5s GET foo          => error MOVED 12182 $b:6379
`

func parse(t *testing.T, source string) []experiment.Step {
	t.Helper()
	steps, problems := experiment.Parse(source, 1)
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	return steps
}

func TestEachFormRunsOnBothRigs(t *testing.T) {
	one, many := parse(t, oneServer), parse(t, manyServers)
	proof.OnEngine(t, one)
	proof.OnEngine(t, many)
	if played, left := proof.OnRedis(t, map[string][]experiment.Step{"one": one, "many": many}); played != 2 || left != 2 {
		t.Errorf("real Redis played %d runs and left %d", played, left)
	}
}

func TestAFalseStatementFails(t *testing.T) {
	for _, line := range []string{
		"GET k => w", "GET k => nil", "GET k => not v", "GET k => 1..2", "STRLEN k => 2..", "STRLEN k => ..0", "GET k => x*",
		"GET k => error", "INCR k", "INCR k => *", "INCR k => not 1", "INCR k => error WRONGTYPE", "GET k => blocks",
		"BLPOP q 0", "... => *", "MGET k k => {v}", "INFO | no_such_field", "2x EXPIRE k 1$i:", "within 1s GET k => w",
		"! crash ghost", "A@ghost> PING", "! start other no-such-setting 1", "! file none", "GET k | minus 1", "INFO | as report",
	} {
		err := experiment.NewRunner(experiment.NewSim()).Play(parse(t, "SET k v\n"+line))
		if err == nil || !strings.HasPrefix(err.Error(), "Line 2: ") {
			t.Errorf("%s: %v", line, err)
		}
	}
}

func TestMistakesNameTheirLine(t *testing.T) {
	for line, want := range map[string]string{
		"GET k =>":              "expected reply",
		`SET k "open`:           "quote",
		"SET k “v”":             "“",
		"0x PING":               "repeated",
		"99999999999x PING":     "repeated",
		"9x SET k ${x*9000000}": "MB",
		"PING => ${x*99000000}": "MB",
		"! explode":             "no event",
		"! wait 5":              "! wait DURATION",
		"! wait 2h":             "an hour",
		"within soon PING":      "within DURATION",
		"INFO | two words":      "no filter",
		"A>":                    "missing",
	} {
		_, problems := experiment.Parse("PING\r\n\r\n"+line, 10)
		if len(problems) != 1 || problems[0].Line != 12 || !strings.Contains(problems[0].Error(), want) {
			t.Errorf("%s: %v", line, problems)
		}
	}
}
