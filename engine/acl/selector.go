package acl

import (
	"errors"
	"slices"
	"strings"

	"github.com/redglass/redglass/engine/glob"
	"github.com/redglass/redglass/engine/server"
)

var (
	errSyntax         = errors.New("Syntax error")
	errUnknownCommand = errors.New("Unknown command or category name in ACL")
)

// A selector is one set of permissions. A command must fit a single selector whole: its name, keys and channels.
type selector struct {
	// allowed is by command ID. firstArgs lets a command that is not allowed through with certain first arguments.
	allowed   []bool
	firstArgs []firstArg
	// rules are what was typed since +@all or -@all, kept to describe the selector.
	fromAll bool
	rules   []string

	allKeys     bool
	keys        []keyPattern
	allChannels bool
	channels    []string
}

type firstArg struct {
	command int
	word    string
}

type keyPattern struct {
	glob   string
	rights rights
}

type rights uint8

const (
	mayRead rights = 1 << iota
	mayWrite
)

func (s selector) clone() selector {
	s.allowed, s.firstArgs, s.rules = slices.Clone(s.allowed), slices.Clone(s.firstArgs), slices.Clone(s.rules)
	s.keys, s.channels = slices.Clone(s.keys), slices.Clone(s.channels)
	return s
}

func (s *selector) apply(srv *server.Server, rule string) error {
	switch word := strings.ToLower(rule); {
	case word == "allkeys" || word == "~*" || word == "resetkeys":
		s.allKeys, s.keys = word != "resetkeys", nil
	case word == "allchannels" || word == "&*" || word == "resetchannels":
		s.allChannels, s.channels = word != "resetchannels", nil
	case word == "allcommands" || word == "+@all" || word == "nocommands" || word == "-@all":
		s.fromAll, s.rules, s.firstArgs = word == "allcommands" || word == "+@all", nil, nil
		s.allowed = slices.Repeat([]bool{s.fromAll}, len(srv.Commands()))
	case rule[0] == '~' || rule[0] == '%':
		return s.addKeyPattern(rule)
	case rule[0] == '&':
		return s.addChannel(rule[1:])
	case rule[0] == '+' || rule[0] == '-':
		return s.applyCommandRule(srv, word)
	default:
		return errSyntax
	}
	return nil
}

func afterEverything(things, listed string) error {
	return errors.New("Adding a pattern after the * pattern (or the 'all" + things + "' flag) is not valid and does not " +
		"have any effect. Try 'reset" + things + "' to start with an empty list of " + listed)
}

// spaces are ASCII only: a name or a pattern may hold any other, such as a full-width one.
const spaces = " \t\n\v\f\r"

func hasSpace(text string) bool { return strings.ContainsAny(text, spaces+"\x00") }

func splitWords(line string) []string {
	return strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(spaces, r) })
}

func (s *selector) addKeyPattern(rule string) error {
	if s.allKeys {
		return afterEverything("keys", "patterns")
	}
	prefix, pattern, _ := strings.Cut(rule, "~")
	granted := mayRead | mayWrite
	if prefix != "" {
		granted = 0
		for _, letter := range strings.ToUpper(prefix[1:]) {
			bit := strings.IndexRune("RW", letter)
			if bit < 0 {
				return errSyntax
			}
			granted |= 1 << bit
		}
	}
	if granted == 0 || hasSpace(pattern) {
		return errSyntax
	}
	if i := slices.IndexFunc(s.keys, func(p keyPattern) bool { return p.glob == pattern }); i >= 0 {
		s.keys[i].rights |= granted
	} else {
		s.keys = append(s.keys, keyPattern{pattern, granted})
	}
	return nil
}

func (s *selector) addChannel(pattern string) error {
	switch {
	case s.allChannels:
		return afterEverything("channels", "channels")
	case hasSpace(pattern):
		return errSyntax
	case !slices.Contains(s.channels, pattern):
		s.channels = append(s.channels, pattern)
	}
	return nil
}

func (s *selector) applyCommandRule(srv *server.Server, rule string) error {
	allow, name := rule[0] == '+', rule[1:]
	category, isCategory := categoryNamed(strings.TrimPrefix(name, "@"))
	switch named := srv.Command(name); {
	case isCategory && name[0] == '@':
		s.allowWhere(srv, allow, func(cmd *server.Command) bool { return cmd.ACL&category != 0 })
	case named != nil:
		s.allowWhere(srv, allow, func(cmd *server.Command) bool { return cmd == named })
	case allow && strings.Contains(name, "|"):
		if err := s.allowFirstArg(srv, name); err != nil {
			return err
		}
	default:
		return errUnknownCommand
	}
	s.rules = append(slices.DeleteFunc(s.rules, func(old string) bool {
		return old[1:] == name || strings.HasPrefix(old[1:], name+"|")
	}), rule)
	return nil
}

func categoryNamed(name string) (category server.Category, ok bool) {
	if bit := slices.Index(server.AllCategories.Names(), strings.ToLower(name)); bit >= 0 {
		return 1 << bit, true
	}
	return 0, false
}

// allowWhere sets the commands that match, and their subcommands.
func (s *selector) allowWhere(srv *server.Server, allow bool, matches func(*server.Command) bool) {
	for _, cmd := range srv.Commands() {
		if matches(cmd) || cmd.Parent != nil && matches(cmd.Parent) {
			s.allowed[cmd.ID] = allow
			s.firstArgs = slices.DeleteFunc(s.firstArgs, func(arg firstArg) bool { return arg.command == cmd.ID })
		}
	}
}

func (s *selector) allowFirstArg(srv *server.Server, name string) error {
	bar := strings.LastIndexByte(name, '|')
	switch cmd, word := srv.Command(name[:bar]), name[bar+1:]; {
	case cmd == nil:
		return errUnknownCommand
	case cmd.Parent != nil:
		return errors.New("Allowing first-arg of a subcommand is not supported")
	case word == "":
		return errSyntax
	case len(cmd.Subcommands) > 0:
		return errUnknownCommand
	default:
		s.firstArgs = append(s.firstArgs, firstArg{cmd.ID, word})
		return nil
	}
}

func (s *selector) allowsEverything() bool {
	return s.fromAll && len(s.rules) == 0 && s.allKeys && s.allChannels
}

// check returns nil if the selector allows the call.
func (s *selector) check(cmd *server.Command, args [][]byte) *denial {
	if !s.allowed[cmd.ID] && cmd.Flags&server.NoAuth == 0 && !slices.ContainsFunc(s.firstArgs, func(arg firstArg) bool {
		return arg.command == cmd.ID && len(args) > 1 && server.Is(args[1], arg.word)
	}) {
		return &denial{cause: deniedCommand, object: cmd.Name}
	}
	if !s.allKeys {
		for _, ref := range cmd.KeyRefs(nil, args) {
			if ref.Flags&server.NotKey == 0 && !s.allowsKey(args[ref.Index], ref.Flags) {
				return &denial{cause: deniedKey, object: string(args[ref.Index]), position: ref.Index}
			}
		}
	}
	for i, channel := range channelsOf(cmd, args) {
		if !s.allowsChannel(channel, cmd.Name == "psubscribe") {
			return &denial{cause: deniedChannel, object: string(channel), position: 1 + i}
		}
	}
	return nil
}

func (s *selector) allowsKey(key []byte, use server.KeyFlags) bool {
	var needed rights
	if use&server.Access != 0 {
		needed |= mayRead
	}
	if use&(server.Insert|server.Update|server.Delete) != 0 {
		needed |= mayWrite
	}
	return slices.ContainsFunc(s.keys, func(p keyPattern) bool { return p.rights&needed == needed && glob.Match(p.glob, key) })
}

func (s *selector) readsEveryKey() bool {
	return s.allKeys || slices.ContainsFunc(s.keys, func(p keyPattern) bool { return p.glob == "*" && p.rights&mayRead != 0 })
}

// allowsChannel accepts a subscriber's pattern only if it was granted letter for letter.
func (s *selector) allowsChannel(name []byte, isPattern bool) bool {
	return s.allChannels || slices.ContainsFunc(s.channels, func(granted string) bool {
		return isPattern && granted == string(name) || !isPattern && glob.Match(granted, name)
	})
}

func channelsOf(cmd *server.Command, args [][]byte) [][]byte {
	switch cmd.Name {
	case "publish", "spublish":
		return args[1:2]
	case "subscribe", "psubscribe", "ssubscribe":
		return args[1:]
	}
	return nil
}

func (s *selector) describeCommands() string {
	base := "-@all"
	if s.fromAll {
		base = "+@all"
	}
	return strings.Join(append([]string{base}, s.rules...), " ")
}

func (s *selector) describeKeys() string {
	if s.allKeys {
		return "~*"
	}
	var words []string
	for _, p := range s.keys {
		words = append(words, [...]string{mayRead: "%R~", mayWrite: "%W~", mayRead | mayWrite: "~"}[p.rights]+p.glob)
	}
	return strings.Join(words, " ")
}

func (s *selector) describeChannels() string {
	if s.allChannels {
		return "&*"
	}
	if len(s.channels) == 0 {
		return ""
	}
	return "&" + strings.Join(s.channels, " &")
}

// describe returns rules that would build the selector again.
func (s *selector) describe() string {
	reset := "resetchannels"
	if s.allChannels {
		reset = ""
	}
	words := []string{s.describeKeys(), reset, s.describeChannels(), s.describeCommands()}
	return strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), " ")
}
