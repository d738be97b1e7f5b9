package hashes

import "github.com/redglass/redglass/engine/keyspace"

// FieldExpiring is the step just before a field past its deadline is deleted. The steps of the hash's structure follow.
// Lazily tells that a command came upon it.
type FieldExpiring struct {
	DB     int
	Entry  *keyspace.Entry
	Field  []byte
	Lazily bool
}
