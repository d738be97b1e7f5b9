package acl

import (
	"encoding/hex"
	"errors"
	"slices"

	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
)

func (a *ACL) commands() []server.Command {
	const (
		open      = server.NoScript | server.Loading | server.Stale
		admin     = open | server.Admin
		everyNode = "request_policy:all_nodes response_policy:all_succeeded"
	)
	return []server.Command{{
		Name: "acl", Arity: -2, Since: "6.0.0",
		Summary: "Manages users and their permissions.",
	}, {
		Name: "acl|setuser", Arity: -3, Flags: admin, Run: a.setUser,
		Syntax: "username [rule [rule ...]]", Since: "6.0.0", Cost: "O(N)", Tips: everyNode,
		Summary: "Applies rules to a user, who is created if need be.",
	}, {
		Name: "acl|getuser", Arity: 3, Flags: admin, Run: a.getUser, Syntax: "username", Since: "6.0.0", Cost: "O(N)",
		Summary: "Shows what a user may do.",
	}, {
		Name: "acl|deluser", Arity: -3, Flags: admin, Run: a.deleteUsers,
		Syntax: "username [username ...]", Since: "6.0.0", Cost: "O(1)", Tips: everyNode,
		Summary: "Removes users and closes their connections.",
	}, {
		Name: "acl|list", Arity: 2, Flags: admin, Run: listing(a.lines), Since: "6.0.0", Cost: "O(N)",
		Summary: "Shows every user as a line of rules.",
	}, {
		Name: "acl|users", Arity: 2, Flags: admin, Run: listing(a.names), Since: "6.0.0", Cost: "O(N)",
		Summary: "Lists the users' names.",
	}, {
		Name: "acl|whoami", Arity: 2, Flags: open, Run: whoami, Since: "6.0.0", Cost: "O(1)",
		Summary: "Tells which user this connection is.",
	}, {
		Name: "acl|cat", Arity: -2, Flags: open, Run: categories, Syntax: "[category]", Since: "6.0.0", Cost: "O(1)",
		Summary: "Lists the categories, or the commands in one.",
	}, {
		Name: "acl|genpass", Arity: -2, Flags: open, Run: generatePassword, Syntax: "[bits]", Since: "6.0.0", Cost: "O(1)",
		Summary: "Makes a random password from a cryptographic source.",
	}, {
		Name: "acl|dryrun", Arity: -4, Flags: admin, Run: a.dryRun,
		Syntax: "username command [arg [arg ...]]", Since: "7.0.0", Cost: "O(1)",
		Summary: "Tells whether a user could run a command, without running it.",
	}, {
		Name: "acl|log", Arity: -2, Flags: admin, Run: a.log.command, Syntax: "[count|RESET]", Since: "6.0.0", Cost: "O(N)",
		Summary: "Shows the latest refusals, or forgets them.",
	}, {
		Name: "acl|load", Arity: 2, Flags: admin, Run: action(a.loadFile), Since: "6.0.0", Cost: "O(N)",
		Summary: "Replaces the users by those of the ACL file.",
	}, {
		Name: "acl|save", Arity: 2, Flags: admin, Run: action(a.saveFile), Since: "6.0.0", Cost: "O(N)", Tips: everyNode,
		Summary: "Writes the users to the ACL file.",
	}}
}

func listing(items func() []string) func(*server.Call) error {
	return func(c *server.Call) error {
		c.Reply.Strings(items()...)
		return nil
	}
}

func action(do func() error) func(*server.Call) error {
	return func(c *server.Call) error {
		c.Reply.OK() // an error replaces it
		return do()
	}
}

func (a *ACL) setUser(c *server.Call) error {
	var words []string
	for i := 2; i < len(c.Args); i++ {
		words = append(words, string(c.Args[i]))
		c.Redact(i)
	}
	name := words[0]
	if hasSpace(name) {
		return errors.New("Usernames can't contain spaces or null characters")
	}
	rules, err := joinSelectors(words[1:])
	if err != nil {
		return err
	}
	acct := a.newAccount()
	if u := a.users[name]; u != nil {
		acct = u.account
	}
	acct, badRule, err := a.edited(acct, rules)
	if err != nil {
		return errors.New("Error in ACL SETUSER modifier '" + badRule + "': " + err.Error())
	}
	a.set(name, acct)
	return c.ReplyOK()
}

func (a *ACL) getUser(c *server.Call) error {
	u, w := a.users[string(c.Args[2])], c.Reply
	c.Redact(2)
	if u == nil {
		return c.ReplyNull()
	}
	w.Map(6)
	w.Field("flags").Set(len(u.flags()))
	for _, flag := range u.flags() {
		w.BulkString(flag)
	}
	w.Field("passwords").Strings(u.hashes...)
	u.selectors[0].writeFields(w)
	w.Field("selectors").Array(len(u.selectors) - 1)
	for _, extra := range u.selectors[1:] {
		w.Map(3)
		extra.writeFields(w)
	}
	return nil
}

func (s *selector) writeFields(w *resp.Writer) {
	w.Field("commands").BulkString(s.describeCommands())
	w.Field("keys").BulkString(s.describeKeys())
	w.Field("channels").BulkString(s.describeChannels())
}

func (a *ACL) deleteUsers(c *server.Call) error {
	if slices.ContainsFunc(c.Args[2:], func(name []byte) bool { return string(name) == defaultName }) {
		return errors.New("The 'default' user cannot be removed")
	}
	deleted := 0
	for i := 2; i < len(c.Args); i++ {
		if name := string(c.Args[i]); a.users[name] != nil {
			a.remove(name)
			deleted++
		}
		c.Redact(i)
	}
	return c.ReplyInt(deleted)
}

func whoami(c *server.Call) error {
	if c.Client.User == nil {
		return c.ReplyNull()
	}
	return c.ReplyBulk([]byte(c.Client.User.Name))
}

func categories(c *server.Call) error {
	if len(c.Args) > 3 {
		return c.ErrSubcommand()
	}
	names := server.AllCategories.Names()
	if len(c.Args) == 3 {
		category, ok := categoryNamed(string(c.Args[2]))
		if !ok {
			return errors.New("Unknown category '" + server.CString(c.Args[2]) + "'")
		}
		names = nil
		for _, cmd := range c.Server.Commands() {
			if cmd.ACL&category != 0 {
				names = append(names, cmd.Name)
			}
		}
	}
	c.Reply.Strings(names...)
	return nil
}

func generatePassword(c *server.Call) (err error) {
	bits := int64(256)
	if len(c.Args) > 3 {
		return c.ErrSubcommand()
	}
	if len(c.Args) == 3 {
		if bits, err = c.Int(2); err != nil {
			return err
		}
	}
	if bits <= 0 || bits > 4096 {
		return errors.New("ACL GENPASS argument must be the number of bits for the output password, a positive number up to 4096")
	}
	if c.Server.Host.Entropy == nil {
		return errors.New("this node can be replayed from its seed, so it cannot make secrets")
	}
	secret := make([]byte, (bits+7)/8)
	c.Server.Host.Entropy(secret)
	return c.ReplyBulk(hex.AppendEncode(nil, secret)[:(bits+3)/4])
}

func (a *ACL) dryRun(c *server.Call) error {
	u, args := a.users[string(c.Args[2])], c.Args[3:]
	if u == nil {
		return errors.New("User '" + server.CString(c.Args[2]) + "' not found")
	}
	cmd, err := c.Server.Resolve(args)
	if cmd == nil {
		return errors.New("Command '" + server.CString(args[0]) + "' not found")
	}
	if err != nil {
		return err
	}
	if d, denied := errors.AsType[*denial](u.check(cmd, args)); denied {
		return c.ReplyBulk([]byte(d.explain()))
	}
	return c.ReplyOK()
}
