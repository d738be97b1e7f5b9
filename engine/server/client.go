package server

import (
	"cmp"
	"slices"
	"strings"

	"github.com/redglass/redglass/engine/resp"
)

// A Role is what a client is to this node.
type Role uint8

// The roles.
const (
	Normal Role = iota
	// Replica is a node that this one feeds.
	Replica
	// Master is the node that this one follows. It is obeyed, and gets no replies.
	Master
	// Loader replays the AOF. It too is obeyed and gets no replies.
	Loader
	// Script runs the commands of Lua code.
	Script
)

// ClientFlags are a client's switches.
type ClientFlags uint16

// The switches.
const (
	Authenticated ClientFlags = 1 << iota
	RepliesOff
	SkipNextReply
	skipThisReply
	NoTouch
	NoEvict
	Monitoring
	// AskingNext and ReplicaReads are set by ASKING and READONLY.
	AskingNext
	ReplicaReads
	closeAfterReply
)

// A Client is a connection that sends commands.
type Client struct {
	*Conn
	ID                        int64
	Name, LibName, LibVersion string
	Role                      Role
	Flags                     ClientFlags
	// DB is the number of the selected database.
	DB int
	// User is nil for the node's own clients, which may do anything.
	User *User
	// Created and LastActive are in Unix milliseconds.
	Created, LastActive int64
	LastCommand         *Command
	// Commands have come in so many Reads, which are fewer if the client pipelines.
	Commands, Reads int64
	// WriteOffset is the server's Offset after this client's last write.
	WriteOffset int64
	// LogPosition is the same for the AOF.
	LogPosition int64
	// Subscriptions counts channels, patterns and shard channels.
	Subscriptions [3]int
	// Transaction is nil outside MULTI.
	Transaction *Transaction
	// Tracking is nil unless CLIENT TRACKING is on.
	Tracking *Tracking
	// Consumed, if set, is given the bytes of each command once it has run, for a master's stream to be passed on.
	Consumed func(command []byte)

	server        *Server // the Conn's, one step nearer
	query         []byte
	inHand        int // the length of the input whose commands are running
	parser        resp.RequestParser
	wait          *wait
	watches       []*watch
	watchBroken   bool
	running       bool
	overSoftSince int64
}

// A Transaction is the commands queued since MULTI.
type Transaction struct {
	Queued []Queued
	// Doomed tells that a command was refused, so EXEC will be too.
	Doomed bool
	// Running tells that EXEC has begun.
	Running bool
	// Any has the flags that some queued command has, and Lacking those that some lacks.
	Any, Lacking Flags
}

// Queued is a command that waits for EXEC.
type Queued struct {
	Command *Command
	Args    [][]byte
}

// Tracking is how a client asked to be told of changes.
type Tracking struct {
	Redirect                            int64
	Broadcast, OptIn, OptOut, NoLoop    bool
	CachingOverridden, RedirectIsBroken bool
	Prefixes                            []string
}

// Accept returns the client for a new connection from addr, which the host then feeds.
func (s *Server) Accept(addr, localAddr string) *Client {
	c := s.Adopt(&Conn{Addr: addr, LocalAddr: localAddr, server: s}, Normal)
	switch {
	case len(s.clients) > s.Settings.MaxClients:
		s.Stats.RejectedConnections++
		c.Out().Error("ERR max number of clients reached")
		c.Close()
	case s.Settings.ProtectedMode && s.OpenAccess && !c.IsLocal():
		s.Stats.RejectedConnections++
		c.Out().Error(protectedModeRefusal)
		c.Close()
	default:
		s.Stats.Connections++
	}
	return c
}

const protectedModeRefusal = "DENIED Redis is running in protected mode because protected mode is enabled and no " +
	"password is set for the default user. Connect from this machine, set a password, or turn protected-mode off."

// Adopt makes a client of an open connection, such as the link to a master once its handshake is over.
func (s *Server) Adopt(conn *Conn, role Role) *Client {
	c := s.newClient(conn, role)
	s.lastClientID++
	c.ID = s.lastClientID
	s.clients = append(s.clients, c)
	return c
}

// HandOver gives the connection of a client whose command is running to another protocol. The command's reply is still
// sent, and then the client is gone.
func (c *Client) HandOver(peer Peer) *Conn {
	conn := c.Conn
	conn.Peer, c.Conn = peer, &Conn{Addr: conn.Addr, Peer: c, server: c.server, listed: true, closed: true}
	return conn
}

// Internal returns a client that has no connection and is not listed. Its owner collects replies with TakeOutput.
func (s *Server) Internal(role Role) *Client {
	return s.newClient(&Conn{server: s, listed: true}, role)
}

func (s *Server) newClient(conn *Conn, role Role) *Client {
	c := &Client{Conn: conn, server: s, Role: role, Flags: Authenticated, Created: s.Now(), LastActive: s.Now()}
	conn.Peer = c
	if role == Normal {
		c.logOut()
	}
	return c
}

func (c *Client) logOut() {
	c.User = c.server.DefaultUser
	c.Flags &^= Authenticated
	if c.server.OpenAccess {
		c.Flags |= Authenticated
	}
}

// TakeOutput returns and clears what an Internal client was sent. The bytes are good until its next command.
func (c *Client) TakeOutput() []byte {
	output := c.out.Buf
	c.out.Buf = dropFront(output, len(output))
	return output
}

// Clients returns the connected clients, oldest first. Clone the slice before closing any of them.
func (s *Server) Clients() []*Client { return s.clients }

// Client returns the connected client with that ID, or nil.
func (s *Server) Client(id int64) *Client {
	if i, ok := s.clientIndex(id); ok {
		return s.clients[i]
	}
	return nil
}

func (s *Server) clientIndex(id int64) (int, bool) {
	return slices.BinarySearchFunc(s.clients, id, func(c *Client, id int64) int { return cmp.Compare(c.ID, id) })
}

// IsLocal reports whether the client is on this machine. One that has no address is in this process, and one with
// port 0 came through a Unix socket.
func (c *Client) IsLocal() bool {
	return c.Addr == "" || strings.HasSuffix(c.Addr, ":0") ||
		strings.HasPrefix(c.Addr, "127.0.0.1:") || strings.HasPrefix(c.Addr, "[::1]:")
}

// IsObeyed reports whether the client's commands have already been accepted elsewhere, and so cannot be refused.
func (c *Client) IsObeyed() bool { return c.Role == Master || c.Role == Loader }

// IsSubscribed reports whether the client has any subscription.
func (c *Client) IsSubscribed() bool { return c.Subscriptions != [3]int{} }

// RESP3 reports whether the client has switched to RESP3.
func (c *Client) RESP3() bool { return c.out.RESP3 }

// SetRESP3 switches the protocol.
func (c *Client) SetRESP3(on bool) { c.out.RESP3 = on }

// Push returns the writer for a message that the client did not ask for.
// If the client's own command is running, the message is held until that command's reply is whole.
func (c *Client) Push() *resp.Writer {
	if s := c.server; s.Current == c && s.depth > 0 {
		s.laterPushes.RESP3 = c.RESP3()
		return &s.laterPushes
	}
	return c.Out()
}

// Kill closes the client, after its reply if its own command is running.
func (c *Client) Kill() {
	if c.running {
		c.Flags |= closeAfterReply
	} else {
		c.Abort()
	}
}

// Reset returns the client to the state of a new connection.
func (c *Client) Reset() {
	for _, hook := range c.server.Hooks.Reset {
		hook(c)
	}
	c.EndTransaction()
	c.Flags &= closeAfterReply
	c.DB, c.Name = 0, ""
	c.SetRESP3(false)
	c.logOut()
}

// EndTransaction leaves MULTI and unwatches every key.
func (c *Client) EndTransaction() {
	c.Transaction = nil
	c.Unwatch()
}

// Closed implements [Peer]. A running command finishes first, with its client intact.
func (c *Client) Closed() {
	if !c.running {
		c.forget()
	}
}

func (c *Client) forget() {
	s := c.server
	c.stopWaiting()
	for _, hook := range slices.Concat(s.Hooks.Reset, s.Hooks.Disconnected) {
		hook(c)
	}
	c.EndTransaction()
	if i, ok := s.clientIndex(c.ID); ok {
		s.clients = slices.Delete(s.clients, i, i+1)
	}
}
