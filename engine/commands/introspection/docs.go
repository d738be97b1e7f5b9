package introspection

import (
	"slices"
	"strings"

	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/engine/syntax"
)

func documentCommands(c *server.Call) error {
	documentEach(c.Reply, slices.DeleteFunc(named(c), func(cmd *server.Command) bool { return cmd == nil }))
	return nil
}

func documentEach(w *resp.Writer, commands []*server.Command) {
	w.Map(len(commands))
	for _, cmd := range commands {
		doc := beginMap(w.Field(cmd.Name))
		doc.text("summary", cmd.Summary)
		doc.text("since", cmd.Since)
		doc.text("group", cmd.Group)
		doc.text("complexity", cmd.Cost)
		if cmd.Syntax != "" {
			writeArguments(doc.field("arguments"), argumentsOf(syntax.Parse(cmd.Syntax)))
		}
		if len(cmd.Subcommands) > 0 {
			documentEach(doc.field("subcommands"), cmd.Subcommands)
		}
		doc.end()
	}
}

// An argument is a term of a grammar in the form that COMMAND DOCS gives it, from which redis-cli makes its hints.
type argument struct {
	name, kind, token                 string
	optional, multiple, multipleToken bool
	parts                             []argument
}

// argumentsOf folds "x [x ...]" into one argument that repeats.
func argumentsOf(terms []syntax.Term) (arguments []argument) {
	for _, term := range terms {
		arg := argumentOf(term)
		if term.Repeats {
			arguments = arguments[:max(len(arguments)-len(term.Choices[0]), 0)]
			arg.optional, arg.multiple, arg.multipleToken = false, true, arg.token != ""
		}
		arguments = append(arguments, arg)
	}
	return arguments
}

func argumentOf(term syntax.Term) (arg argument) {
	switch word := term.Source; {
	case len(term.Choices) == 1:
		arg = sequenceOf(term.Choices[0])
	case len(term.Choices) > 1:
		arg = argument{name: "choice", kind: "oneof"}
		for _, choice := range term.Choices {
			arg.parts = append(arg.parts, sequenceOf(choice))
		}
	case syntax.IsKeyword(word):
		return argument{name: strings.ToLower(word), kind: "pure-token", token: word}
	case strings.Contains(word, "key") && word != "numkeys" || word == "source" || word == "destination":
		return argument{name: word, kind: "key"}
	default:
		return argument{name: word, kind: "string"}
	}
	arg.optional = term.Optional
	return arg
}

// sequenceOf makes a keyword the token of the one argument that follows it.
func sequenceOf(terms []syntax.Term) argument {
	parts := argumentsOf(terms)
	switch {
	case len(parts) == 1:
		return parts[0]
	case len(parts) == 2 && parts[0].kind == "pure-token" && parts[1].token == "" && !parts[1].optional:
		parts[1].token = parts[0].token
		return parts[1]
	}
	return argument{name: "group", kind: "block", parts: parts}
}

func writeArguments(w *resp.Writer, arguments []argument) {
	w.Array(len(arguments))
	for _, arg := range arguments {
		doc := beginMap(w)
		doc.text("name", arg.name)
		doc.text("type", arg.kind)
		if arg.parts == nil {
			doc.text("display_text", arg.name)
		}
		doc.text("token", arg.token)
		var flags []string
		for i, set := range [...]bool{arg.optional, arg.multiple, arg.multipleToken} {
			if set {
				flags = append(flags, [...]string{"optional", "multiple", "multiple_token"}[i])
			}
		}
		if flags != nil {
			writeFlags(doc.field("flags"), "", flags)
		}
		if arg.parts != nil {
			writeArguments(doc.field("arguments"), arg.parts)
		}
		doc.end()
	}
}

// A sparseMap is a map reply that leaves empty fields out.
type sparseMap struct {
	w      *resp.Writer
	start  resp.Mark
	fields int
}

func beginMap(w *resp.Writer) *sparseMap { return &sparseMap{w: w, start: w.Begin()} }

func (m *sparseMap) field(name string) *resp.Writer {
	m.fields++
	return m.w.Field(name)
}

func (m *sparseMap) text(name, value string) {
	if value != "" {
		m.field(name).BulkString(value)
	}
}

func (m *sparseMap) end() { m.w.EndMap(m.start, m.fields) }
