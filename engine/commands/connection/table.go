// Package connection is the commands about connections: the handshake, and CLIENT.
package connection

import "github.com/redglass/redglass/engine/server"

const (
	anyState   = server.Loading | server.Stale
	own        = server.NoScript | anyState
	admin      = own | server.Admin
	handshake  = own | server.Fast | server.NoAuth | server.AllowBusy
	always     = handshake | server.Unqueued | server.WhileSubscribed
	everyNode  = "request_policy:all_nodes response_policy:all_succeeded"
	varies     = "nondeterministic_output"
	clientType = "TYPE <NORMAL|MASTER|REPLICA|PUBSUB>"
)

// Install adds the commands to a server.
func Install(s *server.Server) {
	s.AddCommands(server.Group{Name: "connection", ACL: server.CatConnection}, []server.Command{{
		Name: "ping", Arity: -1, Flags: server.Fast | server.WhileSubscribed, Run: ping,
		Syntax: "[message]", Since: "1.0.0", Cost: "O(1)", Tips: "request_policy:all_shards response_policy:all_succeeded",
		Summary: "Answers PONG, to show that the server is alive.",
	}, {
		Name: "echo", Arity: 2, Flags: anyState | server.Fast, Run: echo, Syntax: "message", Since: "1.0.0", Cost: "O(1)",
		Summary: "Sends a message back.",
	}, {
		Name: "select", Arity: 2, Flags: anyState | server.Fast, Run: selectDB, Syntax: "index", Since: "1.0.0", Cost: "O(1)",
		Summary: "Switches this connection to another database.",
	}, {
		Name: "hello", Arity: -1, Flags: handshake, Run: hello,
		Syntax: "[protover [AUTH username password] [SETNAME clientname]]", Since: "6.0.0", Cost: "O(1)",
		Summary: "Picks RESP2 or RESP3, and describes the server.",
	}, {
		Name: "auth", Arity: -2, Flags: handshake, Run: auth, Syntax: "[username] password", Since: "1.0.0", Cost: "O(N)",
		Summary: "Logs this connection in.",
	}, {
		Name: "quit", Arity: -1, Flags: always, Run: quit, Since: "1.0.0", Cost: "O(1)",
		Summary: "Has the server hang up.",
	}, {
		Name: "reset", Arity: 1, Flags: always, Run: reset, Since: "6.2.0", Cost: "O(1)",
		Summary: "Makes this connection as good as new.",
	}, {
		Name: "client", Arity: -2, Since: "2.4.0",
		Summary: "Inspects and controls connections.",
	}, {
		Name: "client|id", Arity: 2, Flags: own, Run: clientID, Since: "5.0.0", Cost: "O(1)",
		Summary: "Tells this connection's number.",
	}, {
		Name: "client|getname", Arity: 2, Flags: own, Run: getName, Since: "2.6.9", Cost: "O(1)",
		Summary: "Tells this connection's name.",
	}, {
		Name: "client|setname", Arity: 3, Flags: own, Run: setName,
		Syntax: "connection-name", Since: "2.6.9", Cost: "O(1)", Tips: everyNode,
		Summary: "Names this connection.",
	}, {
		Name: "client|setinfo", Arity: 4, Flags: own, Run: setInfo,
		Syntax: "<LIB-NAME libname|LIB-VER libver>", Since: "7.2.0", Cost: "O(1)", Tips: everyNode,
		Summary: "Records which library this connection uses.",
	}, {
		Name: "client|info", Arity: 2, Flags: own, Run: clientInfo, Since: "6.2.0", Cost: "O(1)", Tips: varies,
		Summary: "Describes this connection.",
	}, {
		Name: "client|list", Arity: -2, Flags: admin, Run: list,
		Syntax: "[" + clientType + "] [ID client-id [client-id ...]]", Since: "2.4.0", Cost: "O(N)", Tips: varies,
		Summary: "Describes every connection, one to a line.",
	}, {
		Name: "client|kill", Arity: -3, Flags: admin, Run: kill, Since: "2.4.0", Cost: "O(N)",
		Syntax:  "[ID client-id] [" + clientType + "] [USER username] [ADDR ip:port] [LADDR ip:port] [SKIPME <YES|NO>]",
		Summary: "Closes the connections that fit a filter.",
	}, {
		Name: "client|reply", Arity: 3, Flags: own, Run: replyMode, Syntax: "<ON|OFF|SKIP>", Since: "3.2.0", Cost: "O(1)",
		Summary: "Turns this connection's replies off or on.",
	}, {
		Name: "client|unblock", Arity: -3, Flags: admin, Run: unblock,
		Syntax: "client-id [TIMEOUT|ERROR]", Since: "5.0.0", Cost: "O(log N)",
		Summary: "Ends another connection's blocking command.",
	}, {
		Name: "client|pause", Arity: -3, Flags: admin, Run: pause, Syntax: "timeout [WRITE|ALL]", Since: "3.0.0", Cost: "O(1)",
		Summary: "Holds back all commands, or all writes, for some milliseconds.",
	}, {
		Name: "client|unpause", Arity: 2, Flags: admin, Run: unpause, Since: "6.2.0", Cost: "O(N)",
		Summary: "Ends a pause early.",
	}, {
		Name: "client|no-evict", Arity: 3, Flags: admin, Run: toggle(server.NoEvict), Syntax: "<ON|OFF>", Since: "7.0.0", Cost: "O(1)",
		Summary: "Shields this connection from being closed to save memory.",
	}, {
		Name: "client|no-touch", Arity: 3, Flags: own, Run: toggle(server.NoTouch), Syntax: "<ON|OFF>", Since: "7.2.0", Cost: "O(1)",
		Summary: "Keeps this connection's reads from counting towards LRU and LFU.",
	}}...)
}
