package bench

import (
	"bytes"
	"net"
	"slices"
	"testing"
	"time"

	"github.com/redglass/redglass/engine/resp"
)

// A wire is a connection that parses nothing, so that its own work is small beside the server's.
type wire struct {
	b    *testing.B
	conn net.Conn
	// replies are those of the last request.
	replies []byte
}

func (p *peer) dial() *wire {
	conn, err := net.Dial("tcp", p.Addr)
	if err != nil {
		p.b.Fatal(err)
	}
	p.b.Cleanup(func() { conn.Close() })
	return &wire{b: p.b, conn: conn}
}

func encode(commands [][]string) (request []byte) {
	for _, command := range commands {
		request = resp.AppendCommand(request, command...)
	}
	return request
}

// time sends a pipeline, and returns how long its last reply took to come.
func (w *wire) time(request []byte) time.Duration {
	const marker = "the end of the replies\r\n"
	began := time.Now()
	_, err := (&net.Buffers{request, []byte("*2\r\n$4\r\nECHO\r\n$22\r\n" + marker)}).WriteTo(w.conn)
	for w.replies = w.replies[:0]; err == nil && !bytes.HasSuffix(w.replies, []byte(marker)); {
		var n int
		w.replies = slices.Grow(w.replies, 64<<10)
		n, err = w.conn.Read(w.replies[len(w.replies):cap(w.replies)])
		w.replies = w.replies[:len(w.replies)+n]
	}
	if err != nil {
		w.b.Fatal(err)
	}
	return time.Since(began)
}
