package native

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/redglass/redglass/engine/config"
)

// hostSettings are those that only mean something to a process with sockets and files.
type hostSettings struct {
	bind, unixSocket, logFile, pidFile string
	unixSocketMode                     fs.FileMode
	keepAliveSeconds                   int
	daemonize                          bool
	// onInterrupt and onTerminate are the options of the SHUTDOWN that each signal stands for.
	onInterrupt, onTerminate string
}

func (l *loop) hostSettings() []*config.Setting {
	l.settings = &hostSettings{bind: "127.0.0.1 -::1", keepAliveSeconds: 300, onInterrupt: "default", onTerminate: "default"}
	s := l.settings
	return []*config.Setting{
		config.String("bind", &s.bind).With(config.Words).Then(l.listenTCP),
		config.String("unixsocket", &s.unixSocket).With(config.Immutable),
		config.Custom("unixsocketperm", s.formatSocketMode, s.parseSocketMode).With(config.Immutable),
		config.Int("tcp-keepalive", &s.keepAliveSeconds, 0, math.MaxInt32),
		config.Custom("dir", workingDirectory, os.Chdir).With(config.Protected),
		config.String("logfile", &s.logFile).With(config.Immutable),
		config.String("pidfile", &s.pidFile).With(config.Immutable),
		config.Bool("daemonize", &s.daemonize).With(config.Immutable),
		shutdownOptions("shutdown-on-sigint", &s.onInterrupt),
		shutdownOptions("shutdown-on-sigterm", &s.onTerminate),
	}
}

func shutdownOptions(name string, field *string) *config.Setting {
	known := []string{"default", "save", "nosave", "now", "force"}
	return config.Custom(name, func() string { return *field }, func(text string) error {
		words := strings.Fields(strings.ToLower(text))
		if len(words) == 0 || slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(known, word) }) {
			return errors.New("argument(s) must be one of the following: " + strings.Join(known, ", "))
		}
		if slices.Contains(words, "save") && slices.Contains(words, "nosave") {
			return errors.New("shutdown options SAVE and NOSAVE can't be used simultaneously")
		}
		*field = strings.Join(words, " ")
		return nil
	}).With(config.Words)
}

func workingDirectory() string {
	dir, _ := os.Getwd() // Redis too shows nothing for a directory that is gone
	return dir
}

func (s *hostSettings) formatSocketMode() string { return fmt.Sprintf("%o", s.unixSocketMode) }

func (s *hostSettings) parseSocketMode(text string) error {
	mode, err := strconv.ParseUint(text, 8, 9)
	if err != nil {
		return errors.New("argument must be between 0 and 777 inclusive")
	}
	s.unixSocketMode = fs.FileMode(mode)
	return nil
}
