package native

import (
	"net"
	"time"
)

// A poller does the reading and writing of open connections. Only wake may be called from another goroutine.
type poller interface {
	// adopt takes over conn, and from then on tells events what happens to it.
	adopt(conn net.Conn, events socketEvents) (socket, error)
	// wait delivers the events that are due. If there are none, it waits up to timeout for one, or for wake.
	// An event's handler may call it again; the socket whose data is being handled is then not read.
	wait(timeout time.Duration) error
	wake()
}

type socket interface {
	// write takes as much of data as it can without blocking. If that is not all, a writable event follows.
	write(data []byte) (n int, err error)
	// close ends the connection after what write has taken. No events follow.
	close()
}

type socketEvents interface {
	// received is given data that is only valid during the call.
	received(data []byte)
	writable()
	disconnected()
}

// readBytes is the most that one client is served before the others get their turn.
const readBytes = 64 << 10
