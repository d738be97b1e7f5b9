package native

import (
	"encoding/binary"
	"errors"
	"net"
	"os"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// epoll serves every connection from the calling goroutine, as Redis does. A request then costs one read and one
// write, with no hand-over between threads.
type epoll struct {
	fd, wakeFD int
	sockets    []*epollSocket // by file descriptor
	spare      []*epollBuffers
}

// epollBuffers belong to one call of wait.
type epollBuffers struct {
	events [256]unix.EpollEvent
	data   [readBytes]byte
}

type epollSocket struct {
	poller   *epoll
	fd       int
	events   socketEvents
	handling bool
}

const pollerName = "epoll"

func newPoller() (poller, error) {
	fd, epollErr := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	wakeFD, wakeErr := unix.Eventfd(0, unix.EFD_CLOEXEC|unix.EFD_NONBLOCK)
	if err := errors.Join(epollErr, wakeErr); err != nil {
		return nil, err
	}
	p := &epoll{fd: fd, wakeFD: wakeFD}
	return p, p.watch(unix.EPOLL_CTL_ADD, wakeFD, unix.EPOLLIN)
}

func (p *epoll) watch(op, fd int, events uint32) error {
	return os.NewSyscallError("epoll_ctl", unix.EpollCtl(p.fd, op, fd, &unix.EpollEvent{Events: events, Fd: int32(fd)}))
}

// adopt moves the connection to a descriptor of its own, which the runtime's poller does not watch.
func (p *epoll) adopt(conn net.Conn, events socketEvents) (socket, error) {
	defer conn.Close()
	raw, err := conn.(syscall.Conn).SyscallConn()
	if err != nil {
		return nil, err
	}
	s := &epollSocket{poller: p, events: events}
	var dupErr error
	err = raw.Control(func(fd uintptr) { s.fd, dupErr = unix.FcntlInt(fd, unix.F_DUPFD_CLOEXEC, 0) })
	if err := errors.Join(err, dupErr); err != nil {
		return nil, err
	}
	for len(p.sockets) <= s.fd {
		p.sockets = append(p.sockets, nil)
	}
	p.sockets[s.fd] = s
	if err := p.watch(unix.EPOLL_CTL_ADD, s.fd, unix.EPOLLIN); err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func (p *epoll) wake() {
	_, _ = unix.Write(p.wakeFD, binary.NativeEndian.AppendUint64(nil, 1)) // it fails only when a wake is already pending
}

func (p *epoll) wait(timeout time.Duration) error {
	if len(p.spare) == 0 {
		p.spare = append(p.spare, new(epollBuffers))
	}
	buffers := p.spare[len(p.spare)-1]
	p.spare = p.spare[:len(p.spare)-1]
	defer func() { p.spare = append(p.spare, buffers) }()

	n, err := unix.EpollWait(p.fd, buffers.events[:], int((timeout+time.Millisecond-1)/time.Millisecond))
	if errors.Is(err, unix.EINTR) {
		return nil
	} else if err != nil {
		return os.NewSyscallError("epoll_wait", err)
	}
	for _, event := range buffers.events[:n] {
		if int(event.Fd) == p.wakeFD {
			transfer(unix.SYS_READ, p.wakeFD, buffers.data[:8])
			continue
		}
		if s := p.sockets[event.Fd]; s != nil && event.Events&unix.EPOLLOUT != 0 {
			s.resumeWriting()
		}
		if s := p.sockets[event.Fd]; s != nil && event.Events != unix.EPOLLOUT && !s.handling {
			s.read(buffers.data[:])
		}
	}
	return nil
}

// transfer reads or writes a descriptor that never blocks, so the scheduler need not be told.
func transfer(call uintptr, fd int, data []byte) (int, unix.Errno) {
	n, _, errno := unix.RawSyscall(call, uintptr(fd), uintptr(unsafe.Pointer(unsafe.SliceData(data))), uintptr(len(data)))
	return int(n), errno
}

func (s *epollSocket) read(buffer []byte) {
	switch n, errno := transfer(unix.SYS_READ, s.fd, buffer); {
	case n > 0:
		s.handling = true
		s.events.received(buffer[:n])
		s.handling = false
	case errno != unix.EAGAIN && errno != unix.EINTR:
		s.events.disconnected()
	}
}

func (s *epollSocket) write(data []byte) (int, error) {
	n, errno := transfer(unix.SYS_WRITE, s.fd, data)
	switch {
	case n == len(data):
		return n, nil
	case errno != 0 && errno != unix.EAGAIN && errno != unix.EINTR:
		return 0, errno
	}
	return max(n, 0), s.poller.watch(unix.EPOLL_CTL_MOD, s.fd, unix.EPOLLIN|unix.EPOLLOUT)
}

func (s *epollSocket) resumeWriting() {
	if s.poller.watch(unix.EPOLL_CTL_MOD, s.fd, unix.EPOLLIN) != nil {
		s.events.disconnected()
		return
	}
	s.events.writable()
}

func (s *epollSocket) close() {
	s.poller.sockets[s.fd] = nil
	_ = unix.Close(s.fd) // the descriptor is gone whatever this says
}
