package connection

import (
	"errors"
	"strings"

	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
)

const (
	notOneWord = " cannot contain spaces, newlines or special characters."
	errBadName = resp.Error("ERR Client names" + notOneWord)
)

// isOneWord keeps CLIENT LIST parseable, as it separates fields with spaces.
func isOneWord(name string) bool {
	return !strings.ContainsFunc(name, func(r rune) bool { return r <= ' ' || r > '~' })
}

func clientID(c *server.Call) error { return c.ReplyInt64(c.Client.ID) }

func clientInfo(c *server.Call) error { return c.ReplyText(c.Client.Describe() + "\n") }

func getName(c *server.Call) error {
	if c.Client.Name == "" {
		return c.ReplyNull()
	}
	return c.ReplyBulk([]byte(c.Client.Name))
}

func setName(c *server.Call) error {
	name := string(c.Args[2])
	if !isOneWord(name) {
		return errBadName
	}
	c.Client.Name = name
	return c.ReplyOK()
}

func setInfo(c *server.Call) error {
	field := &c.Client.LibName
	if c.Is(2, "LIB-VER") {
		field = &c.Client.LibVersion
	} else if !c.Is(2, "LIB-NAME") {
		return errors.New("Unrecognized option '" + server.CString(c.Args[2]) + "'")
	}
	value := string(c.Args[3])
	if !isOneWord(value) {
		return errors.New(string(c.Args[2]) + notOneWord)
	}
	*field = value
	return c.ReplyOK()
}

func replyMode(c *server.Call) error {
	client := c.Client
	switch {
	case c.Is(2, "ON"):
		client.Flags &^= server.RepliesOff | server.SkipNextReply
		client.Out().OK() // c.Reply was chosen while replies were off
	case c.Is(2, "OFF"):
		client.Flags |= server.RepliesOff
	case c.Is(2, "SKIP"):
		client.Flags |= server.SkipNextReply
	default:
		return server.ErrSyntax
	}
	return nil
}

func toggle(flag server.ClientFlags) func(*server.Call) error {
	return func(c *server.Call) error {
		switch {
		case c.Is(2, "ON"):
			c.Client.Flags |= flag
		case c.Is(2, "OFF"):
			c.Client.Flags &^= flag
		default:
			return server.ErrSyntax
		}
		return c.ReplyOK()
	}
}
