// Package native runs the engine as an ordinary server process, with sockets, files, signals and the wall clock.
package native

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/redglass/redglass/engine"
	"github.com/redglass/redglass/engine/server"
)

// heapFloor is how much garbage may gather however little data there is. Go's own floor is 4 MiB, at which a small
// database with large values spends most of its time collecting.
const heapFloor = 32 << 20

// Run takes redis-server's arguments and serves until it is shut down.
func Run(args []string) error {
	defer runtime.KeepAlive(make([]byte, heapFloor)) // the collector counts it, but its pages are never touched
	conf, err := parseArguments(args, os.Stdin)
	if err != nil {
		return err
	}
	p, err := newPoller()
	if err != nil {
		return err
	}
	l, err := newLoop(conf, p)
	if err != nil {
		return err
	}
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	signal.Ignore(syscall.SIGHUP, syscall.SIGPIPE)
	go func() {
		for received := range signals {
			l.post(func() { l.shutDown(received) })
		}
	}()
	return l.serve()
}

func newLoop(conf *configuration, p poller) (*loop, error) {
	l := &loop{poller: p, files: files{open: map[string]*os.File{}}, posted: make(chan func(), 1024)}
	started := time.Now()
	executable, _ := os.Executable() // only INFO shows it
	options := engine.Options{Now: started, Settings: conf.pairs, HostKeepsFiles: true, Host: server.Host{
		Stopwatch: func() int64 { return time.Since(started).Microseconds() },
		Sleep:     time.Sleep,
		Poll:      func() { l.turn(0) },
		Entropy:   func(b []byte) { rand.Read(b) },
		Log:       func(message string) { _ = l.log(message) },
		Files:     editedFiles{},
		Reserve:   reserve,
		Settings:  l.hostSettings(),
		ProcessID: os.Getpid(), Executable: executable, ConfigFile: conf.file, EventLoop: pollerName,
	}}
	rand.Read(options.Seed[:])
	var err error
	if l.node, err = engine.New(options); err != nil {
		return nil, err
	}
	l.meter.install(l.node)
	l.node.Config.Lookup("port").Then(func() error {
		if err := l.listenTCP(); err != nil {
			l.node.Log(err.Error())
			return errors.New("Unable to listen on this port. Check server logs.")
		}
		return nil
	})
	return l, nil
}

func (l *loop) serve() error {
	if l.settings.daemonize {
		return errors.New("daemonize yes is not supported: start the server from a service manager, or with &")
	}
	if err := l.log("Redglass is starting"); err != nil {
		return err
	}
	if err := l.listenTCP(); err != nil {
		return err
	}
	if l.settings.unixSocket != "" {
		listener, err := l.listenUnix()
		if err != nil {
			return err
		}
		defer listener.Close()
	} else if len(l.tcpListeners) == 0 {
		return errors.New("there is nowhere to listen: set port and bind, or unixsocket")
	}
	if path := l.settings.pidFile; path != "" {
		if err := os.WriteFile(path, []byte(strconv.Itoa(os.Getpid())+"\n"), 0o644); err != nil {
			l.node.Log("Cannot write the pid file: " + err.Error())
		} else {
			defer os.Remove(path)
		}
	}
	if err := cmp.Or(l.runWhile(l.node.Store.Loading), l.node.Store.LoadErr()); err != nil {
		return err
	}
	l.node.Log(fmt.Sprintf("Ready to accept connections on %s, port %d", l.settings.bind, l.node.Settings.Port))
	return l.runWhile(func() bool { return true })
}

// log opens the file for each line, so that it can be rotated at any time.
func (l *loop) log(message string) error {
	var out io.Writer = os.Stdout
	if path := l.settings.logFile; path != "" {
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
		if err != nil {
			return err
		}
		defer file.Close()
		out = file
	}
	return log.New(out, strconv.Itoa(os.Getpid())+" ", log.LstdFlags|log.Lmicroseconds).Output(0, message)
}

// shutDown is SHUTDOWN, which may fail, since it will not leave data unsaved.
func (l *loop) shutDown(received os.Signal) {
	l.node.Log("Shutting down")
	client := l.node.Internal(server.Normal)
	client.User, client.Flags = nil, server.Authenticated
	options := l.settings.onTerminate
	if received == os.Interrupt {
		options = l.settings.onInterrupt
	}
	client.Run(bytes.Fields([]byte("shutdown " + strings.ReplaceAll(options, "default", ""))))
	if refusal := client.TakeOutput(); len(refusal) > 0 {
		l.node.Log(strings.Trim(string(refusal), "-\r\n"))
	}
}
