package engine_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/redglass/redglass/engine"
	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
)

const hostMemory = 8 << 20

// smallHost has a megabyte in the string "big", in a list and in a stream's pending entry, and a list of 100 "g".
func smallHost(t *testing.T, abandon func(string)) (*engine.Node, *engine.Session) {
	node, err := engine.New(engine.Options{Host: server.Host{MaxMemory: hostMemory, MaxReplyBytes: 500_000, Abandon: abandon}})
	if err != nil {
		t.Fatal(err)
	}
	s, big := node.Session(), strings.Repeat("x", 1<<20)
	s.Do("SET", "big", big)
	s.Do("RPUSH", "queue", big)
	s.Do("XADD", "log", "1-1", "field", big)
	s.Do("XGROUP", "CREATE", "log", "group", "$")
	s.Do(append([]string{"RPUSH", "names"}, slices.Repeat([]string{"g"}, 100)...)...)
	return node, s
}

func TestOneCommandCannotMultiplyDataPastTheHostsLimits(t *testing.T) {
	for command, want := range map[string]resp.Error{
		"MGET big big":                            server.ErrReplyTooLarge,
		"SORT names BY nosort GET bi*":            server.ErrReplyTooLarge,
		"XCLAIM log group ana 0 1-1 1-1 FORCE":    server.ErrReplyTooLarge,
		"SORT names BY nosort GET bi* STORE copy": server.ErrOutOfMemory,
	} {
		node, s := smallHost(t, nil)
		if got := s.Do(strings.Fields(command)...); string(got.Text) != string(want) || node.UsedMemory() > hostMemory {
			t.Errorf("%s: %.80q with %d bytes used", command, got.Text, node.UsedMemory())
		}
	}
}

func TestAReplyThatIsTheOnlyCopyIsNeverRefused(t *testing.T) {
	_, s := smallHost(t, nil)
	for _, command := range []string{"LPOP queue", "GETDEL big"} {
		if got := s.Do(strings.Fields(command)...); len(got.Text) != 1<<20 {
			t.Errorf("%s: %.80q", command, got.Text)
		}
	}
}

func TestARunawayTransactionIsStoppedAndAbandoned(t *testing.T) {
	abandoned := ""
	node, s := smallHost(t, func(reply string) { abandoned = reply })
	s.Do("MULTI")
	for i := range 100 {
		s.Do("COPY", "big", strings.Repeat("c", 1+i))
	}
	if s.Do("EXEC"); abandoned != string(server.ErrOutOfMemory) || node.UsedMemory() > 2*hostMemory {
		t.Fatalf("abandoned with %q, %d bytes used", abandoned, node.UsedMemory())
	}
}
