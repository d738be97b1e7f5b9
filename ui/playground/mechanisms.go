package playground

import (
	"slices"
	"strconv"
	"strings"

	"github.com/redglass/redglass/ui/page"
)

// The demos of mechanisms have cues among their beats:
//
//	show VIEW     pins the view, and stops the clock so that every showing is the same
//	setup LINES   runs commands unseen
//	fill          sets maxmemory to what is in use now
//	wait MS       moves the clock
//	resume        lets the clock run
//	pipe LINES    sends commands from the first console as one pipeline
//	2> LINE       enters a command in another console
func mechanismDemos() []demo {
	// RESTORE is the one command that can give a key a past.
	aged := func(count, option string) string {
		return `EVAL "for i = 1, ` + count + ` do local key = 'page:' .. i; redis.call('SET', key, string.rep('x', 1000)); ` +
			`redis.call('RESTORE', key, 0, redis.call('DUMP', key), 'REPLACE', ` + option + `) end" 0`
	}
	return []demo{
		{"evict", 3, []string{
			"show eviction", "setup CONFIG SET maxmemory-policy allkeys-lru\n" + aged("38", "'IDLETIME', i * 17 % 41 * 11 + 4"),
			"STRLEN page:12", "fill", "SETRANGE upload 2500 x", "SET page:39 new", "resume",
		}},
		{"power", 1, []string{
			"show disk", "setup CONFIG SET appendonly yes", "setup SET order:1 paid",
			"SET order:2 paid", "INCR sold", "wait 1100", "SET order:3 paid", "INCR sold",
		}},
		{"expire", 2, []string{
			"show expiry", "setup DEBUG SET-ACTIVE-EXPIRE 0\n" +
				`EVAL "for i = 1, 60 do redis.call('SET', 'code:' .. i, i, 'EX', i % 5 < 3 and 2 or 20 + i) end" 0`,
			"SET token abc EX 1", "wait 3000", "DBSIZE", "GET token", "DEBUG SET-ACTIVE-EXPIRE 1", "wait 100", "resume",
		}},
		{"lfu", 1, []string{
			"show eviction", "setup CONFIG SET maxmemory-policy allkeys-lfu\n" + aged("20", "'FREQ', 5 + i * 7 % 11"),
			"SET hot 1", "GET hot", "GET hot", "setup " + strings.Repeat("GET hot\n", 100), "GET hot", "wait 180000", "GET hot", "fill", "SETRANGE upload 900 x", "PING", "resume",
		}},
		{"rewrite", 1, []string{
			"show disk", "setup CONFIG SET appendonly yes", "setup MSET ana 1 bo 2 chen 3 dev 4 eli 5",
			"setup " + strings.Repeat("INCR visits\n", 19) + "CONFIG SET rdb-key-save-delay 300000",
			"INCR visits", "BGREWRITEAOF", "INCR visits", "SET bo 99", "wait 2000", "resume",
		}},
		{"block", 1, []string{
			"show clients", "2> BLPOP jobs 0", "3> BLPOP jobs 30", "RPUSH jobs resize", "wait 30000", "resume",
		}},
		{"watch", 1, []string{
			"show clients", "setup SET stock 1", "WATCH stock", "MULTI", "DECR stock", "RPUSH orders ana", "2> DECR stock", "EXEC", "resume",
		}},
		{"pipeline", 1, []string{
			"show clients", "2> INCR n", "2> INCR n", "2> INCR n", "pipe INCR n\nINCR n\nINCR n", "resume",
		}},
		{"fan-out", 1, []string{
			"show pubsub", "PUBLISH news.tech early", "2> SUBSCRIBE news.tech news.art", "3> PSUBSCRIBE news.*", "PUBLISH news.tech hello", "resume",
		}},
	}
}

// perform enters a beat, or acts on it if it is a cue.
func (s *showing) perform(p *page.Page, beat string) {
	b := s.bench
	cue, rest, _ := strings.Cut(beat, " ")
	b.Clients[1].Pipelines = cue == "pipe"
	switch cue {
	case "show":
		s.clock.Pause(p, true)
		b.ShowMechanism(rest)
	case "setup":
		b.Setup(rest)
	case "fill":
		b.Setup("CONFIG SET maxmemory " + strconv.Itoa(b.Node.UsedMemory()))
	case "wait":
		ms, _ := strconv.ParseInt(rest, 10, 64)
		s.clock.Jump(p, ms)
	case "resume":
		s.clock.Pause(p, false)
	case "pipe":
		b.Console().Enter(rest)
	case "2>", "3>":
		b.OpenConsole(int(cue[0] - '0')).Console.Enter(rest)
	default:
		b.Console().Enter(beat)
	}
	p.WakeIn(0)
}

// stop hands the world to the user, with its clock running if the demo would have left it so.
func (s *showing) stop(p *page.Page) {
	if slices.Contains(s.beats, "resume") {
		s.clock.Pause(p, false)
	}
	s.beats = nil
}
