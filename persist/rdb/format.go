// Package rdb reads and writes Redis's snapshot format, as whole files and as the single values of DUMP and RESTORE.
//
// A file is a signature, a run of records that each open with a [Tag], and a checksum. We write version 11, which is
// Redis 7.2's, and read every version up to Redis 8.8's as well as Valkey 9's. Input is never trusted: a length is
// checked against the bytes that remain before anything is allocated for it, and every structure is validated.
package rdb

import (
	"strconv"
)

// The format's versions.
const (
	Version         = 11
	fieldTTLVersion = 12
	newestVersion   = 14
	valkeyVersion   = 80 // Valkey jumped here when it began to differ
	checksumVersion = 5  // the first to end in a checksum
)

func isKnown(version int) bool { return version <= newestVersion || version == valkeyVersion }

const (
	redisSignature  = "REDIS"
	valkeySignature = "VALKEY"
	headerSize      = 9
	checksumSize    = 8
)

// A Tag is the byte that opens a record: either the layout of a key's value, or something about the file.
type Tag byte

// The layouts of values.
const (
	TagString Tag = iota
	TagList
	TagSet
	TagZSetText
	TagHash
	TagZSet
	tagModuleDraft
	TagModule
	_
	TagHashZipmap
	TagListZiplist
	TagSetIntset
	TagZSetZiplist
	TagHashZiplist
	TagListZiplists
	TagStream1
	TagHashListpack
	TagZSetListpack
	TagListQuicklist
	TagStream2
	TagSetListpack
	TagStream3
	tagHashTTLDraft // Valkey uses this number for its own field TTLs
	tagHashListpackTTLDraft
	TagHashTTL
	TagHashListpackTTL
	TagStream4
	TagStream5
	tagArray
)

// The other records.
const (
	tagKeyMetadata Tag = 243 + iota // Valkey uses this number for a slot import in progress
	TagSlotInfo
	TagFunction
	tagFunctionDraft
	tagModuleAux
	TagIdle
	TagFreq
	TagAux
	TagSizeHint
	TagExpireMillis
	TagExpireSeconds
	TagSelect
	TagEnd
)

// The top two bits of a length's first byte say how to read on.
const (
	length6       = 0x00
	length14      = 0x40
	length32      = 0x80
	length64      = 0x81
	lengthSpecial = 0xC0 // not a length: the rest of the byte is one of the string forms
)

// The special forms of a string.
const (
	stringInt8 = lengthSpecial + iota
	stringInt16
	stringInt32
	stringLZF
)

// An Error says what is wrong with the input, and where.
type Error struct {
	Offset int
	Cause  string
}

func (e *Error) Error() string { return e.Cause + " at offset " + strconv.Itoa(e.Offset) }
