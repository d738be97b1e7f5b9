package server

import (
	"slices"
	"strings"
)

type commandTable struct {
	all   []*Command // subcommands included, by ID
	index nameIndex
	debug []DebugCommand
}

// A DebugCommand is a subcommand of DEBUG, which Redis leaves out of the command table.
type DebugCommand struct {
	// Name is in lower case, and Arity counts "DEBUG" and the name.
	Name            string
	Arity           int
	Syntax, Summary string
	Run             func(*Call) error
}

// AddCommands puts copies of the commands in this node's table.
func (s *Server) AddCommands(group Group, commands ...Command) {
	own := slices.Clone(commands)
	for i := range own {
		cmd := &own[i]
		cmd.Group = group.Name
		if cmd.Run != nil {
			cmd.ACL |= group.ACL
		}
		s.commands.add(cmd)
	}
}

func (t *commandTable) add(cmd *Command) {
	cmd.implyCategories()
	if _, _, _, movable := cmd.Keys.LegacyRange(); movable {
		cmd.Flags |= MovableKeys
	}
	cmd.replyIsExpendable = cmd.Flags&ReadOnly != 0 ||
		len(cmd.Keys) > 0 && (cmd.Keys[0].Flags&Access == 0 || cmd.Keys[0].Flags&(Update|Delete) == 0)
	cmd.ID, t.all = len(t.all), append(t.all, cmd)
	index := &t.index
	if parent, _, isSub := strings.Cut(cmd.Name, "|"); isSub {
		cmd.Parent = t.index.find([]byte(parent))
		cmd.Parent.Subcommands = append(cmd.Parent.Subcommands, cmd)
		index = &cmd.Parent.index
	}
	index.add(cmd)
}

func (t *commandTable) addHelp() {
	for _, parent := range t.all {
		if len(parent.Subcommands) == 0 || parent.index.find([]byte("help")) != nil {
			continue
		}
		const inherited = CatKeyspace | CatStream | CatConnection | CatScripting
		t.add(&Command{
			Name: parent.Name + "|help", Arity: 2, Flags: Loading | Stale, ACL: parent.Subcommands[0].ACL & inherited,
			Group: parent.Group, Since: parent.Since, Cost: "O(1)", Summary: "Lists the subcommands.", Run: help,
		})
	}
}

func help(c *Call) error {
	parent := c.Command.Parent
	c.HelpHeader(parent.Title(), len(parent.Subcommands))
	for _, sub := range parent.Subcommands {
		c.HelpEntry(sub.Word(), sub.Syntax, sub.Summary)
	}
	return nil
}

// HelpHeader starts the reply to a HELP subcommand.
func (c *Call) HelpHeader(container string, entries int) {
	c.Reply.Array(1 + 2*entries)
	c.Reply.Status(container + " <subcommand> [<arg> [value] [opt] ...]. Subcommands are:")
}

// HelpEntry describes one subcommand after HelpHeader.
func (c *Call) HelpEntry(name, syntax, summary string) {
	c.Reply.Status(strings.TrimSpace(strings.ToUpper(name) + " " + syntax))
	c.Reply.Status("    " + summary)
}

// KeepOnly drops all commands and INFO sections but the named ones, before the server starts.
func (s *Server) KeepOnly(commands, sections []string) {
	all := s.commands.all
	s.commands = commandTable{}
	for _, cmd := range all {
		if name, _, _ := strings.Cut(cmd.Name, "|"); slices.Contains(commands, name) {
			cmd.Subcommands, cmd.index = nil, nameIndex{}
			s.commands.add(cmd)
		}
	}
	s.info = slices.DeleteFunc(s.info, func(source infoSource) bool { return !slices.Contains(sections, source.section) })
}

// AddDebug adds subcommands of DEBUG.
func (s *Server) AddDebug(commands ...DebugCommand) {
	s.commands.debug = append(s.commands.debug, commands...)
}

// DebugCommands returns the subcommands of DEBUG.
func (s *Server) DebugCommands() []DebugCommand { return s.commands.debug }

// Commands returns every command and subcommand, by ID.
func (s *Server) Commands() []*Command { return s.commands.all }

// Command returns the command with a full name such as "GET" or "config|set", or nil.
func (s *Server) Command(name string) *Command {
	parent, word, isSub := strings.Cut(name, "|")
	cmd := s.commands.index.find([]byte(parent))
	if cmd != nil && isSub {
		return cmd.index.find([]byte(word))
	}
	return cmd
}

// Resolve finds the command that args call. With a wrong number of arguments it returns both the command and an error.
func (s *Server) Resolve(args [][]byte) (*Command, error) {
	cmd := s.commands.index.find(args[0])
	if cmd == nil {
		return nil, unknownCommand(args)
	}
	if len(cmd.Subcommands) > 0 && len(args) > 1 {
		if cmd = cmd.index.find(args[1]); cmd == nil {
			return nil, unknownSubcommand(args)
		}
	}
	if !cmd.Accepts(len(args)) {
		return cmd, ErrArity(cmd)
	}
	return cmd, nil
}

// A nameIndex finds a command by its last word in any case, without first copying the word to lower case.
// It is an open-addressed table that is at most a quarter full.
type nameIndex struct {
	slots []nameSlot
	used  int
}

type nameSlot struct {
	word    string
	command *Command
}

func (x *nameIndex) slot(word []byte) *nameSlot {
	hash := 0
	for _, c := range word {
		hash = hash*37 + int(c|caseBit)
	}
	for ; ; hash++ {
		if slot := &x.slots[hash&(len(x.slots)-1)]; slot.command == nil || Is(word, slot.word) {
			return slot
		}
	}
}

func (x *nameIndex) find(word []byte) *Command {
	if x.used == 0 {
		return nil
	}
	return x.slot(word).command
}

func (x *nameIndex) add(cmd *Command) {
	if old := x.slots; 4*x.used >= len(old) {
		*x = nameIndex{slots: make([]nameSlot, max(4*len(old), 16))}
		for _, slot := range old {
			if slot.command != nil {
				x.add(slot.command)
			}
		}
	}
	slot := x.slot([]byte(cmd.Word()))
	if slot.command != nil {
		panic("server: " + cmd.Name + " is added twice")
	}
	*slot = nameSlot{cmd.Word(), cmd}
	x.used++
}
