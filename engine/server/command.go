package server

import "strings"

// A Command is the one record that dispatch, COMMAND, ACL, cluster routing and the console's hints all read.
type Command struct {
	// Name is in lower case. A subcommand is "config|get", after a record for "config" that may have no Run.
	// Each such container gets its HELP from the table.
	Name string
	// Arity counts the name too. A negative one is a minimum.
	Arity int
	Flags Flags
	// ACL holds the categories that neither the flags nor the group imply.
	ACL  Category
	Keys Keys
	// FindKeys replaces Keys when locating the keys, for commands whose options decide.
	FindKeys func(args [][]byte) []KeyRef
	// FlagsFor replaces Flags when admitting a call, for scripts that declare their own.
	FlagsFor func(args [][]byte) Flags
	// Tips are the words of COMMAND INFO's tips, separated by spaces.
	Tips string

	// Syntax is the arguments as redis-cli hints them: "key [NX|XX] score member [score member ...]".
	// Upper case is a literal, [] is optional, <> is a required group, | separates choices and "..." repeats.
	Syntax string
	// Summary is one sentence, Cost is a short complexity such as "O(log N)", and Since is the Redis version.
	Summary, Cost, Since string

	// Run writes the reply, or returns the error to send instead.
	Run func(*Call) error

	// The table fills in the rest.
	Group       string
	ID          int
	Parent      *Command
	Subcommands []*Command
	Stats       CommandStats
	// replyIsExpendable tells that refusing the reply loses no data, as it would for a pop.
	replyIsExpendable bool
	index             nameIndex
}

// Flags describe a command to the dispatcher.
type Flags uint32

// The flags. Those up to AllowBusy are in the order of flagNames.
const (
	Write Flags = 1 << iota
	ReadOnly
	DenyOOM
	Admin
	PubSub
	NoScript
	Blocking
	Loading
	Stale
	SkipMonitor
	SkipSlowlog
	Asking
	Fast
	NoAuth
	NoMandatoryKeys
	NoAsyncLoading
	NoMulti
	MovableKeys // set by the table
	AllowBusy

	// MayReplicate marks a command that is no write and yet can have effects, such as PUBLISH.
	MayReplicate
	// Protected needs enable-debug-command.
	Protected
	// TouchesAnyKey marks a command whose only effects are expiries, which need no transaction around them.
	TouchesAnyKey
	// Unqueued runs at once inside MULTI.
	Unqueued
	// WhileSubscribed is allowed on a RESP2 connection that has subscriptions.
	WhileSubscribed
)

const flagNames = "write readonly denyoom admin pubsub noscript blocking loading stale skip_monitor skip_slowlog " +
	"asking fast no_auth no_mandatory_keys no_async_loading no_multi movablekeys allow_busy"

// Names returns the flags that COMMAND INFO shows.
func (f Flags) Names() []string { return namesOfBits(flagNames, uint32(f)) }

// A Category is a set of ACL categories.
type Category uint32

// The categories, in the order of categoryNames.
const (
	CatKeyspace Category = 1 << iota
	CatRead
	CatWrite
	CatSet
	CatSortedSet
	CatList
	CatHash
	CatString
	CatBitmap
	CatHyperLogLog
	CatGeo
	CatStream
	CatPubSub
	CatAdmin
	CatFast
	CatSlow
	CatBlocking
	CatDangerous
	CatConnection
	CatTransaction
	CatScripting

	AllCategories Category = 1<<iota - 1
)

const categoryNames = "keyspace read write set sortedset list hash string bitmap hyperloglog geo stream pubsub " +
	"admin fast slow blocking dangerous connection transaction scripting"

// Names returns the categories' names, without the @.
func (c Category) Names() []string { return namesOfBits(categoryNames, uint32(c)) }

func namesOfBits(all string, bits uint32) (names []string) {
	for name := range strings.FieldsSeq(all) {
		if bits&1 != 0 {
			names = append(names, name)
		}
		bits >>= 1
	}
	return names
}

// A Group is a section of Redis's command reference.
type Group struct {
	Name string
	// ACL is the category that all of its commands are in, if there is one.
	ACL Category
}

func (cmd *Command) implyCategories() {
	if cmd.Flags&ReadOnly != 0 && cmd.ACL&CatScripting == 0 {
		cmd.ACL |= CatRead
	}
	if cmd.Flags&Fast == 0 {
		cmd.ACL |= CatSlow
	}
	for _, implied := range [...]struct {
		flag     Flags
		category Category
	}{{Write, CatWrite}, {Admin, CatAdmin | CatDangerous}, {PubSub, CatPubSub}, {Fast, CatFast}, {Blocking, CatBlocking}} {
		if cmd.Flags&implied.flag != 0 {
			cmd.ACL |= implied.category
		}
	}
}

// Accepts reports whether that many arguments, the name included, fit the arity.
func (cmd *Command) Accepts(args int) bool {
	return args == cmd.Arity || cmd.Arity < 0 && args >= -cmd.Arity
}

// Word returns the last word of the name: "get" for "config|get".
func (cmd *Command) Word() string { return cmd.Name[strings.IndexByte(cmd.Name, '|')+1:] }

// Title returns the name as it is typed: "CONFIG GET".
func (cmd *Command) Title() string { return strings.ToUpper(strings.ReplaceAll(cmd.Name, "|", " ")) }
