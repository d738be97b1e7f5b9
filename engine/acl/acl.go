// Package acl is users, their passwords, and the commands, keys and channels that each may use.
package acl

import (
	"errors"
	"maps"
	"slices"

	"github.com/redglass/redglass/engine/config"
	"github.com/redglass/redglass/engine/pubsub"
	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
)

const defaultName = "default"

// An ACL is the users of one node.
type ACL struct {
	server *server.Server
	hub    *pubsub.Hub
	users  map[string]*user
	log    log

	channelsDefault int // 0 is allchannels
	requirePass     string
	file            string
	declared        []string // the user lines of redis.conf
}

// Install adds users to a server.
func Install(s *server.Server, hub *pubsub.Hub) {
	a := &ACL{server: s, hub: hub, users: map[string]*user{}, channelsDefault: 1, log: log{maxLen: 128}}
	s.AddCommands(server.Group{Name: "server"}, a.commands()...)
	s.Config.Add(
		config.String("requirepass", &a.requirePass).With(config.Sensitive).Then(a.applyRequirePass),
		config.String("aclfile", &a.file).With(config.Immutable),
		config.Enum("acl-pubsub-default", &a.channelsDefault, "allchannels", "resetchannels"),
		config.Int("acllog-max-len", &a.log.maxLen, 0, config.NoMax),
	)
	s.Config.AddLines(config.Lines{Name: "user", Load: a.declare, Args: a.configLines})
	s.FindUser, s.Authenticate, s.Denied = a.find, a.authenticate, a.denied
	s.Hooks.Start = append(s.Hooks.Start, a.start)
	s.Hooks.ResetStats = append(s.Hooks.ResetStats, func() { clear(a.log.totals[:]) })
	s.AddInfo("stats", a.log.info)
}

// start runs once the command table is complete, which selectors are sized by.
func (a *ACL) start() error {
	a.set(defaultName, a.defaultAccount())
	if a.requirePass != "" {
		_ = a.applyRequirePass()
	}
	switch {
	case a.file != "" && len(a.declared) > 0:
		return errors.New("users are declared in both the config file and an aclfile: keep one of the two")
	case a.file != "":
		return a.loadFile()
	}
	accounts, err := a.parseUsers("the config file", a.declared)
	for _, name := range slices.Sorted(maps.Keys(accounts)) {
		a.set(name, accounts[name])
	}
	return err
}

func (a *ACL) defaultAccount() account {
	acct, _, _ := a.edited(a.newAccount(), []string{"on", "nopass", "~*", "&*", "+@all"})
	return acct
}

func (a *ACL) applyRequirePass() error {
	acct := a.users[defaultName].account
	acct.noPassword, acct.hashes = a.requirePass == "", nil
	if a.requirePass != "" {
		acct.hashes = []string{hashOf([]byte(a.requirePass))}
	}
	a.set(defaultName, acct)
	return nil
}

func (a *ACL) names() []string { return slices.Sorted(maps.Keys(a.users)) }

func (a *ACL) find(name string) *server.User {
	if u := a.users[name]; u != nil {
		return &u.User
	}
	return nil
}

// set creates or changes a user. Its clients get the new permissions at once.
func (a *ACL) set(name string, acct account) {
	u := a.users[name]
	if u == nil {
		u = new(user)
		a.users[name] = u
	}
	u.account, u.User = acct, server.User{Name: name}
	if !acct.selectors[0].allowsEverything() {
		u.Check, u.ReadsEveryKey = u.check, u.readsEveryKey
	}
	if name == defaultName {
		a.server.DefaultUser, a.server.OpenAccess = &u.User, acct.enabled && acct.noPassword
	}
	a.disconnect(u, func(client *server.Client) bool { return !a.mayKeepListening(u, client) })
}

func (a *ACL) remove(name string) {
	a.disconnect(a.users[name], func(*server.Client) bool { return true })
	a.set(name, a.newAccount()) // whatever still holds the user is left with no permissions
	delete(a.users, name)
}

func (a *ACL) disconnect(u *user, matches func(*server.Client) bool) {
	for _, client := range slices.Clone(a.server.Clients()) {
		if client.User == &u.User && matches(client) {
			client.Kill()
		}
	}
}

func (a *ACL) mayKeepListening(u *user, client *server.Client) bool {
	for _, kind := range [...]pubsub.Kind{pubsub.Channels, pubsub.Patterns, pubsub.Shards} {
		for _, name := range a.hub.Names(client, kind) {
			if !slices.ContainsFunc(u.selectors, func(s selector) bool { return s.allowsChannel(name, kind == pubsub.Patterns) }) {
				return false
			}
		}
	}
	return true
}

func (a *ACL) authenticate(client *server.Client, name, password []byte) error {
	if name == nil {
		if name = []byte(defaultName); a.users[defaultName].noPassword {
			return errors.New("AUTH <password> called without any password configured for the default user. " +
				"Are you sure your configuration is correct?")
		}
	}
	u := a.users[string(name)]
	if u == nil || !u.accepts(password) {
		a.denied(client, &denial{cause: deniedAuth, user: string(name), object: "AUTH"})
		return resp.Error("WRONGPASS invalid username-password pair or user is disabled.")
	}
	client.User = &u.User
	client.Flags |= server.Authenticated
	return nil
}
