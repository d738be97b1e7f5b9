package server

import (
	"time"

	"github.com/redglass/redglass/engine/config"
)

// Host is what a node may ask of the program that runs it. The zero Host gives a replayable node with Redis's limits.
type Host struct {
	// Stopwatch reads a monotonic clock in microseconds. Without it, elapsed time is counted in steps.
	Stopwatch func() int64
	// Sleep stalls the node, for DEBUG SLEEP. Without it, only the node's clocks move.
	Sleep func(time.Duration)
	// Poll serves other connections from inside a long script. Without it, scripts have an instruction budget.
	Poll func()
	// Abandon is given the error of a script or transaction that a limit stopped halfway. The host then drops the node
	// without draining it, and builds another from what is stored. Without it, the writes stand, as after any error.
	Abandon func(reply string)
	// Entropy fills b from a cryptographic source. Without it, commands that make secrets are refused.
	Entropy func(b []byte)
	// Files reaches the small text files: ConfigFile, the aclfile and nodes.conf. Without it, there are none.
	Files Files
	// Reserve keeps other processes from reserving a file for as long as this one runs. It fails if one already has.
	Reserve func(path string) error
	// Log takes a line of the server's log.
	Log func(message string)
	// Settings are the host's own, such as bind. Each takes the place of the node's setting of that name.
	Settings []*config.Setting

	// MaxValueBytes, unless it is 0, is the default and the ceiling of proto-max-bulk-len.
	MaxValueBytes int
	// MaxReplyBytes, unless it is 0, is how much unsent output a connection may have. Only a pop may pass it.
	MaxReplyBytes int
	// MaxMemory, unless it is 0, acts as maxmemory when that is unset or higher.
	MaxMemory int

	// ProcessID, Executable, ConfigFile and EventLoop are what INFO says of the process.
	ProcessID                         int
	Executable, ConfigFile, EventLoop string
}

// Log writes to the host's log, if it has one.
func (s *Server) Log(message string) {
	if s.Host.Log != nil {
		s.Host.Log(message)
	}
}

// Files reads and replaces small text files whole.
type Files interface {
	ReadFile(path string) ([]byte, error)
	WriteFile(path string, text []byte) error
}

// RewriteConfig saves the settings in the node's redis.conf, if it has one.
func (s *Server) RewriteConfig() error {
	if s.Host.ConfigFile == "" {
		return nil
	}
	old, err := s.Host.Files.ReadFile(s.Host.ConfigFile)
	if err != nil {
		return err
	}
	return s.Host.Files.WriteFile(s.Host.ConfigFile, s.Config.Rewrite(old))
}
