package migrate_test

import (
	"strings"
	"testing"
	"time"

	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/world"
)

type pair struct {
	t *testing.T
	*world.World
	source, target *world.Machine
}

func newPair(t *testing.T, targetConf string) *pair {
	p := &pair{t: t, World: world.New(1, time.Unix(1_700_000_000, 0))}
	p.source, _ = p.AddNode("source", "appendonly yes")
	p.target, _ = p.AddNode("target", targetConf)
	p.source.Do("MSET", "a", "1", "b", "2")
	return p
}

// want runs a command, in which TARGET stands for the target's host and port, and _ for an empty argument.
func (p *pair) want(m *world.Machine, command, prefix string) {
	p.t.Helper()
	args := strings.Split(strings.NewReplacer("TARGET", p.target.Host+" 6379", "_", "").Replace(command), " ")
	if got := m.Connect(m.Addr()).Do(time.Minute, args...); !strings.HasPrefix(string(got.Text), prefix) {
		p.t.Fatalf("%s: %q, want %q", command, got.Text, prefix)
	}
}

func TestOnlyKeysThatArrivedAreDeleted(t *testing.T) {
	p := newPair(t, "")
	p.source.Do("EXPIRE", "a", "100")
	p.target.Do("SET", "b", "theirs")
	p.want(p.source, "MIGRATE TARGET _ 0 0 KEYS a b c", "ERR Target instance replied with error: BUSYKEY")
	p.want(p.target, "TTL a", "100")
	if err := p.source.Restart(); err != nil {
		t.Fatal(err)
	}
	p.want(p.source, "MIGRATE TARGET a 0 0", "NOKEY")
	p.want(p.source, "MIGRATE TARGET b 0 0 COPY REPLACE", "OK")
	p.want(p.source, "GET b", "2")
	p.want(p.target, "GET b", "2")
}

func TestNothingIsSentAfterARefusedLoginOrDatabase(t *testing.T) {
	p := newPair(t, "requirepass secret")
	p.want(p.source, "MIGRATE TARGET a 0 0 AUTH wrong", "ERR Target instance replied with error: WRONGPASS")
	p.want(p.source, "MIGRATE TARGET a 99 0 AUTH secret", "ERR Target instance replied with error: ERR DB index")
	p.want(p.source, "MIGRATE TARGET a 0 0 AUTH2 default secret", "OK")
}

func TestAWriteWaitsForTheTransfer(t *testing.T) {
	p := newPair(t, "")
	p.target.Freeze()
	p.source.Connect(p.source.Addr()).Send(func(resp.Value) {}, "MIGRATE", p.target.Host, "6379", "a", "0", "5000")
	p.After(time.Second, p.target.Thaw)
	p.Run(time.Millisecond)
	p.want(p.source, "GET a", "1")
	p.want(p.source, "APPEND a later", "5")
	p.want(p.source, "GET a", "later")
	p.want(p.target, "GET a", "1")
}

func TestASilentTargetCostsNoKey(t *testing.T) {
	p := newPair(t, "")
	p.target.Freeze()
	p.want(p.source, "MIGRATE TARGET a 0 500", "IOERR")
	p.want(p.source, "INCR a", "2")
}
