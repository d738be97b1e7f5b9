package server

// Hooks are the moments at which subsystems act. They append to these lists when they are installed.
type Hooks struct {
	// Start runs once, when the settings are loaded and the databases exist.
	Start []func() error
	// Cron runs hz times a second.
	Cron []func()
	// BeforeSleep runs at the end of each turn of the event loop.
	BeforeSleep []func()
	// Reset runs when a client sends RESET, and when it is gone.
	Reset []func(*Client)
	// Disconnected runs when a client is gone, after Reset.
	Disconnected []func(*Client)
	// Flushed runs after a database was emptied, with AllDatabases if all were.
	Flushed []func(db int)
	// Unlogged runs after the data was changed with no effects to show for it, as by DEBUG POPULATE.
	Unlogged []func()
	// ResetStats runs on CONFIG RESETSTAT.
	ResetStats []func()
	// Footprints add to used_memory. They are asked before every command while maxmemory is set.
	Footprints []func() int
}

// Ports are the places on a command's path that one subsystem each fills. An empty one costs a nil check.
type Ports struct {
	// Route says why a cluster node may not serve a command, as a redirection or an error.
	Route func(client *Client, cmd *Command, args [][]byte) error
	// MakeRoom evicts keys until memory is within its limit, and reports whether it is.
	MakeRoom func() bool
	// Monitor is shown each command.
	Monitor func(*Call)
	// Slow is told of each command that took SlowMicros or longer.
	Slow       func(c *Call, micros int64)
	SlowMicros int64
	// Latency is told how long a piece of background work took.
	Latency func(event string, micros int64)
	// Announce publishes a keyspace event of one of the classes in Events.
	Announce func(db int, event string, key []byte)
	Events   EventClass
	// Tracker serves client-side caching.
	Tracker Tracker

	// DefaultUser is who a new client is, and OpenAccess tells that it needs no password.
	DefaultUser *User
	OpenAccess  bool
	// FindUser returns the user of that name, or nil.
	FindUser func(name string) *User
	// Authenticate makes the client that user, if the password is right. A nil user is AUTH with a password alone.
	Authenticate func(client *Client, user, password []byte) error
	// Denied is told of each refusal by a User's Check.
	Denied func(client *Client, refusal error)
}

// A Tracker remembers which clients read which keys, and tells them of changes.
type Tracker interface {
	// Called runs after each command, nested ones included.
	Called(*Call)
	// KeyChanged is told who changed the key, which is nobody for expiry and eviction.
	KeyChanged(key []byte, by *Client)
}

// A User is whom a client acts for.
type User struct {
	Name string
	// Check says why the user may not run a command. It is nil if they may run all.
	Check func(cmd *Command, args [][]byte) error
	// ReadsEveryKey reports whether a call may read keys that it does not name, as SORT … BY does. It is nil with Check.
	ReadsEveryKey func(cmd *Command, args [][]byte) bool
}

// Refusals are the states in which commands are turned away. A subsystem sets one to the error that clients are to get,
// and back to nil.
type Refusals struct {
	// Disk refuses writes and PING.
	Disk error
	// TooFewReplicas and ReadOnly refuse writes.
	TooFewReplicas, ReadOnly error
	// Stale, Loading and Busy refuse commands that lack the flag Stale, Loading or AllowBusy.
	Stale, Loading, Busy error
}
