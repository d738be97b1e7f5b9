package cli

import (
	"bytes"
	"iter"
	"strings"

	"github.com/redglass/redglass/engine/resp"
)

// Quote spells an argument as a user would type it: bare if it can be.
func Quote(arg []byte) string {
	switch {
	case !IsPrintable(arg):
		return string(resp.AppendQuoted(nil, arg))
	case len(arg) > 0 && !bytes.ContainsAny(arg, ` "'`+curlyQuotes):
		return string(arg)
	}
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(string(arg)) + `"`
}

// Spell returns a command as a user would type it.
func Spell[Arg string | []byte](args []Arg) string {
	words := make([]string, len(args))
	for i, arg := range args {
		words[i] = Quote([]byte(arg))
	}
	return strings.Join(words, " ")
}

// Requests yields the commands in RESP, such as a client sends or an append-only file holds.
func Requests(data []byte) iter.Seq[Command] {
	return func(yield func(Command) bool) {
		for request, rest, err := resp.ReadValue(data); err == nil; request, rest, err = resp.ReadValue(rest) {
			args := make([][]byte, len(request.Items))
			for i, item := range request.Items {
				args[i] = item.Text
			}
			if !yield(Command{Source: Spell(args), Args: args}) {
				return
			}
		}
	}
}
