package connection

import (
	"errors"
	"math"

	"github.com/redglass/redglass/engine/number"
	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
)

func ping(c *server.Call) error {
	if len(c.Args) > 2 {
		return server.ErrArity(c.Command)
	}
	var message []byte
	if len(c.Args) == 2 {
		message = c.Args[1]
	}
	if c.Client.IsSubscribed() && !c.Client.RESP3() {
		c.Reply.Array(2)
		c.Reply.BulkString("pong")
	} else if len(c.Args) == 1 {
		return c.ReplyStatus("PONG")
	}
	return c.ReplyBulk(message)
}

func echo(c *server.Call) error { return c.ReplyBulk(c.Args[1]) }

func selectDB(c *server.Call) error {
	if n, err := c.IntBetween(1, math.MinInt32, math.MaxInt32, nil); err == nil && n != 0 && c.Server.Mode == "cluster" {
		return errors.New("SELECT is not allowed in cluster mode")
	}
	db, err := c.Database(1)
	if err != nil {
		return err
	}
	c.Client.DB = db
	return c.ReplyOK()
}

func quit(c *server.Call) error {
	c.Client.Kill()
	return c.ReplyOK()
}

func reset(c *server.Call) error {
	if c.Client.Role != server.Normal {
		return errors.New("can only reset normal client connections")
	}
	c.Client.Reset()
	c.Client.Out().Status("RESET") // even if replies were off
	return nil
}

func auth(c *server.Call) error {
	if len(c.Args) > 3 {
		return server.ErrSyntax
	}
	var user []byte // nil asks for the default user by the one-argument form
	if len(c.Args) == 3 {
		user = c.Args[1]
	}
	password := c.Args[len(c.Args)-1]
	for i := 1; i < len(c.Args); i++ {
		c.Redact(i)
	}
	if err := c.Server.Authenticate(c.Client, user, password); err != nil {
		return err
	}
	return c.ReplyOK()
}

func hello(c *server.Call) error {
	client := c.Client
	resp3 := client.RESP3()
	if len(c.Args) > 1 {
		version, ok := number.ParseInt(c.Args[1])
		if !ok {
			return errors.New("Protocol version is not an integer or out of range")
		}
		if version != 2 && version != 3 {
			return resp.Error("NOPROTO unsupported protocol version")
		}
		resp3 = version == 3
	}
	if err := applyHelloOptions(c); err != nil {
		return err
	}
	client.SetRESP3(resp3)
	describeServer(c)
	return nil
}

func applyHelloOptions(c *server.Call) error {
	var user, password []byte
	name, logIn := c.Client.Name, false
	for i := 2; i < len(c.Args); i++ {
		switch left := len(c.Args) - 1 - i; {
		case c.Is(i, "AUTH") && left >= 2:
			user, password, logIn = c.Args[i+1], c.Args[i+2], true
			c.Redact(i + 1)
			c.Redact(i + 2)
			i += 2
		case c.Is(i, "SETNAME") && left >= 1:
			i++
			if name = string(c.Args[i]); !isOneWord(name) {
				return errBadName
			}
		default:
			return errors.New("Syntax error in HELLO option '" + server.CString(c.Args[i]) + "'")
		}
	}
	if logIn {
		if err := c.Server.Authenticate(c.Client, append([]byte{}, user...), password); err != nil {
			return err
		}
	}
	if c.Client.NeedsAuth() {
		return resp.Error("NOAUTH HELLO must be called with the client already authenticated, otherwise the HELLO <proto> " +
			"AUTH <user> <pass> option can be used to authenticate the client and select the RESP protocol version at the same time")
	}
	c.Client.Name = name
	return nil
}

func describeServer(c *server.Call) {
	w, s := c.Reply, c.Server
	fields, list := 6, w.Begin()
	w.Field("server").BulkString("redis")
	w.Field("version").BulkString(server.Version)
	w.Field("proto").Int(protocol(c.Client))
	w.Field("id").Int64(c.Client.ID)
	w.Field("mode").BulkString(s.Mode)
	if s.Mode != "sentinel" {
		role := "master"
		if s.IsReplica {
			role = "replica"
		}
		w.Field("role").BulkString(role)
		fields++
	}
	w.Field("modules").Array(0)
	w.EndMap(list, fields)
}

func protocol(client *server.Client) int {
	if client.RESP3() {
		return 3
	}
	return 2
}
