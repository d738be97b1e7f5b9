package console_test

import (
	"io"
	"math"
	"net"
	"os/exec"
	"strings"
	"testing"

	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/tests/servers"
	"github.com/redglass/redglass/ui/cli"
)

const setup = `
	SET text "a \"b\"\\ \n\t\x00\xff 你好"
	RPUSH list 1 2 3 4 5 6 7 8 9 10 11
	HSET hash a 1 b 2
	SADD set x
	ZADD zset 1.5 a 2 b
	XADD stream 1-1 f v g w
	XADD stream 2-1 f v
	XGROUP CREATE stream group 0`

const queries = `
	PING
	GET text
	GET missing
	LLEN list
	GET list
	LRANGE list 0 -1
	LRANGE missing 0 -1
	MGET text missing
	HGETALL hash
	HGETALL missing
	SMEMBERS set
	SMEMBERS missing
	ZRANGE zset 0 -1 WITHSCORES
	ZSCORE zset a
	XRANGE stream - +
	XREAD STREAMS stream 0
	XREAD COUNT 1 STREAMS stream 1-1
	XINFO STREAM stream
	XINFO GROUPS stream
	COMMAND INFO get
	COMMAND DOCS zadd
	INFO keyspace
	MEMORY HELP
	DEBUG PROTOCOL true
	DEBUG PROTOCOL verbatim
	DEBUG PROTOCOL map
	EVAL "return {1, {}, {{redis.error_reply('NO way')}}, redis.status_reply('FINE')}" 0`

// Both clients ask the same real server, so only the printing can differ.
func TestRepliesPrintAsInRedisCLI(t *testing.T) {
	addr := servers.Redis7.Start(t).Addr
	conn, err := net.Dial("tcp", addr)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	host, port, _ := net.SplitHostPort(addr)
	for command := range cli.Read(setup, nil) {
		ask(t, conn, command.Args...)
	}
	for _, protocol := range []string{"2", "3"} {
		ask(t, conn, "HELLO", protocol)
		for command := range cli.Read(queries, nil) {
			args := []string{"-h", host, "-p", port, "--no-raw", "-" + protocol}
			for _, arg := range command.Args {
				args = append(args, string(arg))
			}
			theirs, err := exec.Command(servers.Tool(t, "redis-cli"), args...).Output()
			if err != nil {
				t.Fatalf("RESP%s %s: %v", protocol, command.Source, err)
			}
			want := strings.TrimRight(strings.ReplaceAll(string(theirs), "\r\n", "\n"), "\n")
			if got := cli.Print(command.Args, ask(t, conn, command.Args...), math.MaxInt).Text; got != want {
				t.Errorf("RESP%s %s\ngot:\n%s\nwant:\n%s", protocol, command.Source, got, want)
			}
		}
	}
}

func ask[S string | []byte](t *testing.T, conn io.ReadWriter, args ...S) []byte {
	t.Helper()
	if _, err := conn.Write(resp.AppendCommand(nil, args...)); err != nil {
		t.Fatal(err)
	}
	var received []byte
	for chunk := make([]byte, 4096); ; {
		n, err := conn.Read(chunk)
		if err != nil {
			t.Fatal(err)
		}
		received = append(received, chunk[:n]...)
		if reply, _, ok := cli.CutReply(received); ok {
			return reply
		}
	}
}
