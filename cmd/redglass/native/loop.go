package native

import (
	"errors"
	"net"
	"time"

	"github.com/redglass/redglass/engine"
	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/persist/disk"
)

const dialTimeout = 10 * time.Second

// A loop drives one node from one goroutine. Work that may block, such as accepting, dialling or a background sync,
// runs elsewhere and comes back through post.
type loop struct {
	node         *engine.Node
	poller       poller
	settings     *hostSettings
	files        files
	meter        turnMeter
	tcpListeners []net.Listener
	posted       chan func()
	stopped      bool
	err          error
}

// runWhile serves until the condition fails or the loop is stopped.
func (l *loop) runWhile(condition func() bool) error {
	for l.drain(); !l.stopped && condition(); {
		now := time.Now()
		l.meter.end(now)
		l.turn(max(l.node.NextWake().Sub(now), 0))
	}
	return l.err
}

// turn is also what a busy script calls, with no timeout, to let SCRIPT KILL in.
func (l *loop) turn(timeout time.Duration) {
	if err := l.poller.wait(timeout); err != nil {
		l.stopped, l.err = true, err
	}
	l.meter.advance()
	for len(l.posted) > 0 {
		(<-l.posted)()
	}
	l.drain()
}

// post has the loop's goroutine run work.
func (l *loop) post(work func()) {
	l.posted <- work
	l.poller.wake()
}

func (l *loop) drain() {
	for {
		ready := l.node.Drain()
		for _, conn := range ready.Conns {
			if conn.Tag != nil {
				conn.Tag.(*link).writable()
			} else if conn.Outbound {
				go l.dial(l.newLink(conn), conn.Addr)
			}
		}
		l.stopped = l.stopped || ready.Exit
		again := false
		for _, batch := range ready.Batches {
			if batch.Background {
				go l.applyInBackground(batch)
			} else {
				began := time.Now()
				err := batch.Apply(&l.files)
				l.meter.log += time.Since(began)
				l.node.Stored(batch, err)
				again = true
			}
		}
		if !again {
			return
		}
	}
}

func (l *loop) applyInBackground(batch *disk.Batch) {
	err := batch.Apply(&l.files)
	l.post(func() { l.node.Stored(batch, err) })
}

func (l *loop) acceptAll(listener net.Listener) {
	for {
		conn, err := listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		} else if err != nil { // most likely out of descriptors, which a pause may cure
			l.post(func() { l.node.Log("Accepting a connection: " + err.Error()) })
			time.Sleep(100 * time.Millisecond)
			continue
		}
		l.post(func() {
			remote, local := conn.RemoteAddr().String(), conn.LocalAddr().String()
			if _, isUnix := conn.(*net.UnixConn); isUnix {
				remote, local = local+":0", local+":0"
			}
			l.newLink(l.node.Accept(remote, local).Conn).open(conn)
		})
	}
}

func (l *loop) dial(k *link, addr string) {
	conn, err := net.DialTimeout("tcp", addr, dialTimeout)
	l.post(func() {
		if err != nil {
			k.conn.Hangup()
			return
		}
		k.conn.LocalAddr = conn.LocalAddr().String()
		k.open(conn)
	})
}

// A link joins one of the node's connections to a socket.
type link struct {
	loop   *loop
	conn   *server.Conn
	socket socket // nil while dialling, and once closed
}

func (l *loop) newLink(conn *server.Conn) *link {
	k := &link{loop: l, conn: conn}
	conn.Tag = k
	return k
}

func (k *link) open(conn net.Conn) {
	if tcp, ok := conn.(*net.TCPConn); ok {
		idle := time.Duration(k.loop.settings.keepAliveSeconds) * time.Second
		_ = tcp.SetKeepAliveConfig(net.KeepAliveConfig{Enable: idle > 0, Idle: idle, Interval: idle / 3, Count: 3}) // best effort
	}
	var err error
	if k.socket, err = k.loop.poller.adopt(conn, k); err != nil {
		k.loop.node.Log("Opening a connection: " + err.Error())
		k.conn.Hangup()
	}
	k.writable()
}

func (k *link) received(data []byte) {
	meter := &k.loop.meter
	began := meter.advance()
	k.conn.Feed(data)
	meter.commands += time.Since(began)
}

func (k *link) writable() {
	if k.socket == nil {
		return
	}
	if output := k.conn.Unsent(); len(output) > 0 {
		n, err := k.socket.write(output)
		if k.conn.Sent(n); err != nil {
			k.conn.Hangup()
		}
	}
	if k.conn.Done() {
		k.disconnected()
	}
}

func (k *link) disconnected() {
	k.conn.Hangup()
	k.socket.close()
	k.socket = nil
}
