package connection

import (
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
)

// A filter picks the clients that pass all of its tests.
type filter []func(*server.Client) bool

func (f filter) pick(s *server.Server) []*server.Client {
	return slices.DeleteFunc(slices.Clone(s.Clients()), func(client *server.Client) bool {
		return slices.ContainsFunc(f, func(test func(*server.Client) bool) bool { return !test(client) })
	})
}

func ofType(arg []byte) (func(*server.Client) bool, error) {
	wanted := strings.ToLower(string(arg))
	if wanted == "slave" {
		wanted = "replica"
	}
	if !slices.Contains([]string{"normal", "master", "replica", "pubsub"}, wanted) {
		return nil, errors.New("Unknown client type '" + server.CString(arg) + "'")
	}
	return func(client *server.Client) bool { return typeOf(client) == wanted }, nil
}

func typeOf(client *server.Client) string {
	switch {
	case client.Role == server.Master:
		return "master"
	case client.Role == server.Replica:
		return "replica"
	case client.IsSubscribed():
		return "pubsub"
	}
	return "normal"
}

func list(c *server.Call) error {
	var clients []*server.Client
	switch {
	case len(c.Args) == 2:
		clients = c.Server.Clients()
	case len(c.Args) == 4 && c.Is(2, "TYPE"):
		test, err := ofType(c.Args[3])
		if err != nil {
			return err
		}
		clients = filter{test}.pick(c.Server)
	case len(c.Args) > 3 && c.Is(2, "ID"):
		for i := 3; i < len(c.Args); i++ {
			id, err := c.Int(i)
			if err != nil {
				return errors.New("Invalid client ID")
			}
			if client := c.Server.Client(id); client != nil {
				clients = append(clients, client)
			}
		}
	default:
		return server.ErrSyntax
	}
	var text strings.Builder
	for _, client := range clients {
		text.WriteString(client.Describe() + "\n")
	}
	return c.ReplyText(text.String())
}

func kill(c *server.Call) error {
	oldForm := len(c.Args) == 3
	tests, err := readKillFilter(c)
	if err != nil {
		return err
	}
	victims := tests.pick(c.Server)
	for _, client := range victims {
		client.Kill()
	}
	switch {
	case !oldForm:
		return c.ReplyInt(len(victims))
	case len(victims) == 0:
		return errors.New("No such client")
	}
	return c.ReplyOK()
}

func readKillFilter(c *server.Call) (tests filter, err error) {
	if len(c.Args) == 3 {
		return filter{func(client *server.Client) bool { return client.Addr == string(c.Args[2]) }}, nil
	}
	skipMe := true
	for i := 2; i < len(c.Args); i += 2 {
		if i+1 == len(c.Args) {
			return nil, server.ErrSyntax
		}
		if c.Is(i, "SKIPME") && (c.Is(i+1, "YES") || c.Is(i+1, "NO")) {
			skipMe = c.Is(i+1, "YES")
			continue
		}
		test, err := readKillTest(c, i)
		if err != nil {
			return nil, err
		}
		tests = append(tests, test)
	}
	return append(tests, func(client *server.Client) bool { return !skipMe || client != c.Client }), nil
}

func readKillTest(c *server.Call, i int) (func(*server.Client) bool, error) {
	value := string(c.Args[i+1])
	switch {
	case c.Is(i, "ID"):
		id, err := c.IntBetween(i+1, 1, math.MaxInt64, errors.New("client-id should be greater than 0"))
		return func(client *server.Client) bool { return client.ID == id }, err
	case c.Is(i, "TYPE"):
		return ofType(c.Args[i+1])
	case c.Is(i, "ADDR"):
		return func(client *server.Client) bool { return client.Addr == value }, nil
	case c.Is(i, "LADDR"):
		return func(client *server.Client) bool { return client.LocalAddr == value }, nil
	case c.Is(i, "USER"):
		user := c.Server.FindUser(value)
		if user == nil {
			return nil, errors.New("No such user '" + value + "'")
		}
		return func(client *server.Client) bool { return client.User == user }, nil
	}
	return nil, server.ErrSyntax
}

func unblock(c *server.Call) error {
	if len(c.Args) > 4 {
		return c.ErrSubcommand()
	}
	if len(c.Args) == 4 && !c.Is(3, "TIMEOUT") && !c.Is(3, "ERROR") {
		return errors.New("CLIENT UNBLOCK reason should be TIMEOUT or ERROR")
	}
	id, err := c.Int(2)
	if err != nil {
		return err
	}
	client := c.Server.Client(id)
	switch {
	case client == nil || client.Waiting() == nil || client.Waiting().Firm:
		return c.ReplyInt(0)
	case c.Is(3, "ERROR"):
		client.Resume(func(*resp.Writer) error { return resp.Error("UNBLOCKED client unblocked via CLIENT UNBLOCK") })
	default:
		client.TimeOut()
	}
	return c.ReplyInt(1)
}

func pause(c *server.Call) error {
	if len(c.Args) > 4 {
		return c.ErrSubcommand()
	}
	if len(c.Args) == 4 && !c.Is(3, "WRITE") && !c.Is(3, "ALL") {
		return errors.New("CLIENT PAUSE mode must be WRITE or ALL")
	}
	until, err := c.DeadlineInMillis(2)
	if err != nil {
		return err
	}
	c.Server.Pause(server.PausedByClient, until, !c.Is(3, "WRITE"))
	return c.ReplyOK()
}

func unpause(c *server.Call) error {
	c.Server.Unpause(server.PausedByClient)
	return c.ReplyOK()
}
