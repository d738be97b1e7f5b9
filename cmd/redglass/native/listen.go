package native

import (
	"errors"
	"io/fs"
	"net"
	"os"
	"strconv"
	"strings"
	"syscall"
)

// listenTCP replaces the TCP listeners with those that bind and port now ask for.
func (l *loop) listenTCP() error {
	for _, listener := range l.tcpListeners {
		listener.Close()
	}
	l.tcpListeners = nil
	port := l.node.Settings.Port
	if port == 0 {
		return nil
	}
	for address := range strings.FieldsSeq(l.settings.bind) {
		host, optional := strings.CutPrefix(address, "-")
		network := "tcp4"
		if strings.Contains(host, ":") {
			network = "tcp6"
		}
		listener, err := net.Listen(network, net.JoinHostPort(strings.TrimSuffix(host, "*"), strconv.Itoa(port)))
		if err != nil && optional && !errors.Is(err, syscall.EADDRINUSE) {
			continue
		} else if err != nil {
			return err
		}
		l.tcpListeners = append(l.tcpListeners, listener)
		go l.acceptAll(listener)
	}
	return nil
}

// listenUnix opens the Unix socket. Closing the listener removes it.
func (l *loop) listenUnix() (net.Listener, error) {
	path := l.settings.unixSocket
	if info, err := os.Lstat(path); err == nil && info.Mode().Type() == fs.ModeSocket {
		if err := os.Remove(path); err != nil { // a killed server left it
			return nil, err
		}
	}
	listener, err := net.Listen("unix", path)
	if err != nil {
		return nil, err
	}
	if mode := l.settings.unixSocketMode; mode != 0 {
		if err := os.Chmod(path, mode); err != nil {
			listener.Close()
			return nil, err
		}
	}
	go l.acceptAll(listener)
	return listener, nil
}
