package native

import (
	"bytes"
	"net"
	"time"
)

// portablePoller gives each connection a goroutine that reads and one that writes. They report through a channel.
type portablePoller struct {
	reports chan func()
	woken   chan struct{}
}

type portableSocket struct {
	poller                   *portablePoller
	conn                     net.Conn
	events                   socketEvents
	outgoing                 chan []byte
	writing, refused, closed bool
}

func newPortablePoller() poller {
	return &portablePoller{reports: make(chan func(), 256), woken: make(chan struct{}, 1)}
}

func (p *portablePoller) adopt(conn net.Conn, events socketEvents) (socket, error) {
	s := &portableSocket{poller: p, conn: conn, events: events, outgoing: make(chan []byte, 1)}
	go s.readAll()
	go s.writeAll()
	return s, nil
}

func (p *portablePoller) wake() {
	select {
	case p.woken <- struct{}{}:
	default:
	}
}

func (p *portablePoller) wait(timeout time.Duration) error {
	if len(p.reports) == 0 {
		select {
		case report := <-p.reports:
			report()
		case <-p.woken:
		case <-time.After(timeout):
		}
	}
	// A handler that waits takes reports too, so the channel may run out first.
	for due := len(p.reports); due > 0 && len(p.reports) > 0; due-- {
		(<-p.reports)()
	}
	return nil
}

// report runs event within wait, unless the socket has been closed by then, and returns afterwards.
func (s *portableSocket) report(event func()) {
	handled := make(chan struct{})
	s.poller.reports <- func() {
		if !s.closed {
			event()
		}
		close(handled)
	}
	<-handled
}

func (s *portableSocket) readAll() {
	buffer := make([]byte, readBytes/4)
	for {
		n, err := s.conn.Read(buffer)
		if err != nil {
			s.report(s.events.disconnected)
			return
		}
		s.report(func() { s.events.received(buffer[:n]) })
	}
}

func (s *portableSocket) writeAll() {
	defer s.conn.Close()
	for data := range s.outgoing {
		if _, err := s.conn.Write(data); err != nil {
			return
		}
		s.report(func() {
			if s.writing = false; s.refused {
				s.refused = false
				s.events.writable()
			}
		})
	}
}

func (s *portableSocket) write(data []byte) (n int, err error) {
	if !s.writing {
		n, s.writing = min(len(data), readBytes), true
		s.outgoing <- bytes.Clone(data[:n])
	}
	s.refused = n < len(data)
	return n, nil
}

func (s *portableSocket) close() {
	const lastWrite = 5 * time.Second
	s.closed = true
	_ = s.conn.SetWriteDeadline(time.Now().Add(lastWrite)) // it fails only if the connection has ended
	close(s.outgoing)
}
