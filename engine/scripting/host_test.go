package scripting_test

import (
	"bytes"
	"slices"
	"strconv"
	"testing"

	"github.com/redglass/redglass/engine"
	"github.com/redglass/redglass/engine/lua"
	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
)

func TestHostAbandonsOnlyAStoppedScriptThatWrote(t *testing.T) {
	var abandoned []string
	host := server.Host{Abandon: func(reply string) { abandoned = append(abandoned, reply) }}
	session := start(t, host, "lua-instruction-limit", "50000").Session()
	want(t, session.Do("EVAL", "redis.call('get','k') while true do end", "0"), lua.OutOfSteps)
	want(t, session.Do("EVAL", "redis.call('set','k',1) error('plain')", "0"), "plain")
	reply := session.Do("EVAL", "redis.call('set','k',2) while true do end", "0")
	want(t, reply, lua.OutOfSteps)
	if !slices.Equal(abandoned, []string{string(reply.Text)}) {
		t.Errorf("abandoned for %q", abandoned)
	}
	want(t, session.Do("CONFIG", "SET", "lua-instruction-limit", "500000"), "OK")
	want(t, session.Do("EVAL", "for i=1,1e5 do end return 'done'", "0"), "done")
}

// busyNode calls meanwhile, with another client, at the first poll of a slow script.
func busyNode(t *testing.T, meanwhile func(other *engine.Session)) *engine.Node {
	var micros int64
	var other *engine.Session
	polled := false
	node := start(t, server.Host{
		Stopwatch: func() int64 { micros += 1000; return micros },
		Poll: func() {
			if !polled {
				polled = true
				meanwhile(other)
			}
		},
	}, "busy-reply-threshold", "5")
	other = node.Session()
	return node
}

func TestASlowScriptCanBeKilled(t *testing.T) {
	session := busyNode(t, func(other *engine.Session) {
		want(t, other.Do("GET", "k"), "BUSY Redis is busy running a script. You can only call SCRIPT KILL")
		want(t, other.Do("FUNCTION", "KILL"), "BUSY")
		want(t, other.Do("SCRIPT", "KILL"), "OK")
	}).Session()
	want(t, session.Do("EVAL", "while true do pcall(string.rep,'x',9) end", "0"), "Script killed by user")
	want(t, session.Do("PING"), "PONG")
}

func TestASlowScriptThatWroteRunsToItsEnd(t *testing.T) {
	var refusal resp.Value
	session := busyNode(t, func(other *engine.Session) { refusal = other.Do("SCRIPT", "KILL") }).Session()
	want(t, session.Do("EVAL", "redis.call('set','k',1) for i=1,1e5 do end return 'done'", "0"), "done")
	want(t, refusal, "UNKILLABLE")
}

func TestFollowersGetEffects(t *testing.T) {
	node := start(t, server.Host{})
	var got []byte
	node.Follow(server.ToReplicas, func(_ int, command []byte) { got = append(got, command...) })
	node.Session().Do("EVAL", "redis.call('set','a',1) redis.call('get','a') redis.set_repl(redis.REPL_AOF) "+
		"redis.call('set','b',2) redis.set_repl(redis.REPL_ALL) redis.call('incrbyfloat','a',0.5) error('late')", "0")
	var wanted []byte
	for _, command := range [][]string{{"MULTI"}, {"set", "a", "1"}, {"SET", "a", "1.5", "KEEPTTL"}, {"EXEC"}} {
		wanted = resp.AppendCommand(wanted, command...)
	}
	if !bytes.Equal(got, wanted) {
		t.Errorf("got %q, want %q", got, wanted)
	}
}

func TestUpstashsFlagIsAcceptedOnRequest(t *testing.T) {
	session := start(t, server.Host{}, "lua-allow-key-locking", "yes").Session()
	want(t, session.Do("EVAL", "#!lua flags=allow-key-locking\nreturn redis.call('set','k',1)", "0"), "OK")
}

func TestScriptsOutliveTheirCompiledCode(t *testing.T) {
	session := start(t, server.Host{}).Session()
	first := session.Do("SCRIPT", "LOAD", "return 'first'")
	for i := range 10 {
		session.Do("SCRIPT", "LOAD", "--"+strconv.Itoa(i)+string(bytes.Repeat([]byte{' '}, 100_000)))
	}
	want(t, session.Do("EVALSHA", string(first.Text), "0"), "first")
}

func TestAnErrorTableWithNoTextIsReported(t *testing.T) {
	want(t, start(t, server.Host{}).Session().Do("EVAL", "error({})", "0"), "ERR unknown error")
}

func TestASeedReplaysAScript(t *testing.T) {
	const script = "local o={math.random(1e9),tostring({})} for k in pairs(_G) do o[#o+1]=k end " +
		"for k in pairs(math) do o[#o+1]=k end return table.concat(o,' ')"
	first := start(t, server.Host{}).Session().Do("EVAL", script, "0")
	want(t, first, "table: 0x")
	want(t, start(t, server.Host{}).Session().Do("EVAL", script, "0"), string(first.Text))
}

func BenchmarkScripts(b *testing.B) {
	const set = "return redis.call('set',KEYS[1],ARGV[1])"
	for _, c := range []struct{ name, command, script string }{
		{"EVAL", "EVAL", set},
		{"EVALSHA", "EVALSHA", set},
		{"limiter", "EVALSHA", "local n=redis.call('incrby',KEYS[1]..':'..7,tonumber(ARGV[1])) " +
			"if n==1 then redis.call('pexpire',KEYS[1],60000) end return {n,100-n}"},
		{"caught", "EVALSHA", "return pcall(error,'x')"},
		{"loop", "EVALSHA", "local t,n={},0 for i=1,1000 do t[i]=i*2 end for i=1,#t do n=n+t[i]%7 end return n"},
		{"JSON", "EVALSHA", `return cjson.encode(cjson.decode('{"id":7,"tags":["a","b"],"name":"ada","score":1.5}'))`},
	} {
		b.Run(c.name, func(b *testing.B) {
			node := start(b, server.Host{})
			session, script := node.Session(), c.script
			if sha := session.Do("SCRIPT", "LOAD", script); c.command == "EVALSHA" {
				script = string(sha.Text)
			}
			args := []string{c.command, script, "1", "key:000001", "1"}
			if err := session.Do(args...).Err(); err != nil {
				b.Fatal(err)
			}
			request := resp.AppendCommand(nil, args...)
			b.ReportAllocs()
			for b.Loop() {
				session.Feed(request)
				node.Release()
				session.Sent(len(session.Unsent()))
			}
		})
	}
}
