package server

import "github.com/redglass/redglass/engine/keyspace"

// Fed is the step in which bytes from a client were about to be parsed.
type Fed struct {
	Client *Client
	Data   []byte
}

// Received is the step in which a client's command was read, before any check.
// Retried tells that a blocked command is running again.
type Received struct {
	Client  *Client
	Args    [][]byte
	Retried bool
}

// Started is the step in which a command began to run. A transaction or script has one for each command inside it.
type Started struct {
	Call *Call
}

// Finished is the step in which the command of the last Received was answered, queued or blocked.
type Finished struct {
	Client *Client
}

// Enqueued is the step in which a command joined the client's transaction.
type Enqueued Finished

// Blocked is the step in which a client began to wait.
type Blocked Finished

// Resumed is the step in which a wait ended without its command running again, as on a timeout.
type Resumed Finished

// KeyFound is the step in which a lookup ended, with a nil Entry if the key is missing.
// The steps of a value's structures follow the KeyFound or KeyStored of its key.
type KeyFound struct {
	DB     int
	Key    []byte
	Entry  *keyspace.Entry
	Intent Intent
}

// KeyStored is the step in which a key was given a new value.
type KeyStored struct {
	DB    int
	Entry *keyspace.Entry
}

// KeyDeleted is the step in which a command removed a key. The entry is still readable.
type KeyDeleted KeyStored

// KeyExpiring is the step just before a key past its deadline is deleted. Lazily tells that a command came upon it.
type KeyExpiring struct {
	DB     int
	Entry  *keyspace.Entry
	Lazily bool
}

// Watching is the step in which a client began to watch a key.
type Watching struct {
	Client *Client
	Key    []byte
}

// WatchBroke is the step in which a change to a key doomed the transaction of a client that watched it.
type WatchBroke Watching
