package interop

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/redglass/redglass/tests/servers"
)

// transcript plays a script on a cluster of two.
func transcript(t *testing.T, program servers.Program, script string) (lines []string) {
	bus := servers.FreePort(t)
	a := start(t, program, "--cluster-enabled", "yes", "--cluster-port", servers.FreePort(t))
	b := start(t, program, "--cluster-enabled", "yes", "--cluster-port", bus)
	idA, idB := a.do("CLUSTER MYID"), b.do("CLUSTER MYID")
	fill := strings.NewReplacer("$BUS", bus, "$A", idA, "$B", idB, "$PORT", b.Port)
	blank := strings.NewReplacer(idA, "$A", idB, "$B", " "+a.Port, " a", ":"+a.Port, ":a", " "+b.Port, " b", ":"+b.Port, ":b")
	for line := range strings.SplitSeq(script, "\n") {
		name, command, _ := strings.Cut(fill.Replace(line), " ")
		n := map[string]*node{"a": a, "b": b}[name]
		if rest, waits := strings.CutPrefix(command, "until "); n != nil && waits {
			want, command, _ := strings.Cut(rest, ": ")
			n.await(command, want)
		} else if n != nil {
			lines = append(lines, fmt.Sprint(line, " => ", blank.Replace(n.reply(command))))
		}
	}
	return lines
}

func TestClusterRepliesAreRedisOwn(t *testing.T) {
	t.Parallel()
	script, err := os.ReadFile("testdata/cluster.txt")
	must(t, err)
	want, got := transcript(t, servers.Redis7, string(script)), transcript(t, servers.Redglass, string(script))
	for i := range want {
		if got[i] != want[i] {
			t.Errorf("\n got %s\nwant %s", got[i], want[i])
		}
	}
}
