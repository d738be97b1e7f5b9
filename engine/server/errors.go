package server

import (
	"bytes"
	"errors"
	"strings"

	"github.com/redglass/redglass/engine/resp"
)

// The errors that many commands share. Any error that is not a resp.Error is sent with the code ERR before it.
const (
	ErrSyntax      = resp.Error("ERR syntax error")
	ErrWrongType   = resp.Error("WRONGTYPE Operation against a key holding the wrong kind of value")
	ErrNotInteger  = resp.Error("ERR value is not an integer or out of range")
	ErrNotFloat    = resp.Error("ERR value is not a valid float")
	ErrNotPositive = resp.Error("ERR value is out of range, must be positive")
	ErrNoSuchKey   = resp.Error("ERR no such key")
	ErrOverflow    = resp.Error("ERR increment or decrement would overflow")
	ErrNotFinite   = resp.Error("ERR increment would produce NaN or Infinity")
	ErrTooLong     = resp.Error("ERR string exceeds maximum allowed size (proto-max-bulk-len)")
	ErrOutOfMemory = resp.Error("OOM command not allowed when used memory > 'maxmemory'.")
	ErrDBIndex     = resp.Error("ERR DB index is out of range")
	// ErrReplyTooLarge is our own, for Host.MaxReplyBytes.
	ErrReplyTooLarge = resp.Error("ERR reply is too large for this host: ask for less at a time")

	errNoAuth     = resp.Error("NOAUTH Authentication required.")
	errNotInMulti = resp.Error("ERR Command not allowed inside a transaction")
	errProtected  = resp.Error(`ERR DEBUG command not allowed. If the enable-debug-command option is set to "local", ` +
		"you can run it from a local connection, otherwise you need to set this option in the configuration file, " +
		"and then restart the server.")
)

// Misrouted is how [Ports.Route] refuses. Unlike other refusals of EXEC it is sent as it is, for the client to follow.
type Misrouted struct {
	Reply resp.Error
}

func (m Misrouted) Error() string { return string(m.Reply) }

func (m Misrouted) Unwrap() error { return m.Reply }

// quotedBytes is how much of a user's text an error repeats.
const quotedBytes = 128

// ErrArity is the error for a wrong number of arguments.
func ErrArity(cmd *Command) error {
	return resp.Error("ERR wrong number of arguments for '" + cmd.Name + "' command")
}

// ErrExpireTime is the error for a time to live that is out of range.
func ErrExpireTime(cmd *Command) error {
	return resp.Error("ERR invalid expire time in '" + cmd.Name + "' command")
}

// ErrSubcommand is the error for a subcommand that is unknown or has the wrong arguments.
func (c *Call) ErrSubcommand() error {
	return resp.Error("ERR unknown subcommand or wrong number of arguments for '" + excerpt(c.Args[1], quotedBytes) +
		"'. Try " + strings.ToUpper(string(c.Args[0])) + " HELP.")
}

func unknownCommand(args [][]byte) error {
	rest := ""
	for _, arg := range args[1:] {
		if len(rest) >= quotedBytes {
			break
		}
		rest += "'" + excerpt(arg, quotedBytes-len(rest)) + "' "
	}
	return resp.Error("ERR unknown command '" + excerpt(args[0], quotedBytes) + "', with args beginning with: " + rest)
}

func unknownSubcommand(args [][]byte) error {
	return resp.Error("ERR unknown subcommand '" + excerpt(args[1], quotedBytes) + "'. Try " +
		strings.ToUpper(string(args[0])) + " HELP.")
}

// CString returns an argument as Redis quotes it in an error, which is up to its first NUL.
func CString(arg []byte) string { return excerpt(arg, len(arg)) }

func excerpt(arg []byte, limit int) string {
	text, _, _ := bytes.Cut(arg[:min(len(arg), limit)], []byte{0})
	return string(text)
}

// ErrorText returns the text of the error reply for err.
func ErrorText(err error) string {
	if coded, ok := errors.AsType[resp.Error](err); ok {
		return string(coded)
	}
	return "ERR " + err.Error()
}

func (s *Server) writeError(w *resp.Writer, err error) {
	text := ErrorText(err)
	w.Error(text)
	s.Stats.CountError(text)
}
