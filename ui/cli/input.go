package cli

import (
	"iter"
	"slices"
	"strings"

	"github.com/redglass/redglass/engine/resp"
)

// A Fault is why a command could not be read.
type Fault uint8

// The faults.
const (
	NoFault Fault = iota
	// BadQuoting is a quote that is never closed, or closed in the middle of a word.
	BadQuoting
	CurlyQuote
	// WideSpace is U+3000, as a Chinese input method types it.
	WideSpace
	// HiddenSpace is a no-break or zero-width space, as web pages hold.
	HiddenSpace
)

const (
	curlyQuotes  = "“”‘’＂＇"
	wideSpace    = '\u3000'
	hiddenSpaces = "\u00a0\u2002\u2003\u2009\u200b\u202f\ufeff"
	margin       = " \t\r\n\u00a0\u200b\ufeff" // what web pages and editors leave around a line
)

// A Command is one command of the input.
type Command struct {
	// Line counts from 1. Source is the text without its prompt.
	Line   int
	Source string
	Args   [][]byte
	// Fault is set instead of Args. Culprit is the character to blame, if there is one.
	Fault   Fault
	Culprit rune
}

// A Reader finds the commands in typed or pasted text. It skips blank lines, comments, code fences and prompts, and lets
// a quoted argument run over several lines. In a transcript, which is a text with prompts in it, the lines between
// prompts are the replies that the author got: they are skipped too, unless they look like commands.
type Reader struct {
	isCommand    func(word string) bool
	rest         string
	line         int
	inTranscript bool
}

// NewReader starts at the first line of input.
func NewReader(input string, isCommand func(word string) bool) *Reader {
	return &Reader{isCommand: isCommand, rest: strings.ReplaceAll(strings.ReplaceAll(input, "\r\n", "\n"), "\r", "\n")}
}

// Left is the number of bytes still to read.
func (r *Reader) Left() int { return len(r.rest) }

// Next returns the next command, if there is one.
func (r *Reader) Next() (Command, bool) {
	for r.rest != "" {
		r.line++
		first, after, _ := strings.Cut(r.rest, "\n")
		source, prompted := cutPrompt(strings.TrimLeft(first, margin))
		r.inTranscript = r.inTranscript || prompted
		if isFiller(source) || r.inTranscript && !prompted && !looksTyped(source, r.isCommand) {
			r.rest = after
			continue
		}
		text := r.rest[len(first)-len(source):]
		command, size := readCommand(text)
		command.Line = r.line
		r.line += strings.Count(text[:size], "\n")
		r.rest = strings.TrimPrefix(text[size:], "\n")
		return command, true
	}
	return Command{}, false
}

// Read yields all that a [Reader] finds.
func Read(input string, isCommand func(word string) bool) iter.Seq[Command] {
	return func(yield func(Command) bool) {
		r := NewReader(input, isCommand)
		for command, ok := r.Next(); ok && yield(command); command, ok = r.Next() {
		}
	}
}

func isFiller(line string) bool {
	for _, opening := range []string{"#", "//", "--", "```"} {
		if strings.HasPrefix(line, opening) {
			return true
		}
	}
	return strings.TrimSpace(strings.Trim(line, margin)) == ""
}

// looksTyped tells a command from a reply such as the "set" that TYPE prints. A name in capitals with arguments counts
// even if it is unknown, so that a typing error is refused rather than dropped.
func looksTyped(line string, isCommand func(string) bool) bool {
	words := strings.Fields(line)
	inCapitals, hasArguments := strings.Trim(words[0], "ABCDEFGHIJKLMNOPQRSTUVWXYZ._") == "", len(words) > 1
	return inCapitals && hasArguments || isCommand(words[0]) && (inCapitals || hasArguments)
}

// cutPrompt removes a prompt such as "127.0.0.1:6379[1]>", "redis>" or "$ redis-cli".
func cutPrompt(line string) (rest string, found bool) {
	shell := strings.TrimPrefix(line, "$ ")
	if rest, found = strings.CutPrefix(shell, "redis-cli"); found && (rest == "" || rest[0] == ' ') {
		if rest = strings.TrimLeft(rest, margin); strings.HasPrefix(rest, "-") && !hasCommandAfterFlags(rest) {
			rest = "" // this line only opens the session
		}
		if !strings.HasPrefix(rest, "-") {
			return rest, true
		}
	}
	prompt, rest, found := strings.Cut(line, ">")
	prompt = strings.TrimPrefix(strings.TrimSuffix(prompt, " "), "redis ")
	host, port, _ := strings.Cut(prompt, ":")
	isAddress := host != "" && port != "" && '0' <= port[0] && port[0] <= '9' && !strings.ContainsAny(prompt, ` "'`)
	name, _, _ := strings.Cut(strings.TrimSuffix(prompt, "(TX)"), "[")
	if found && (isAddress || name == "" || name == "redis" || name == "valkey") {
		return strings.TrimLeft(rest, margin), true
	}
	return line, false
}

// hasCommandAfterFlags reports whether redis-cli's arguments hold more than flags, each with one value at most.
func hasCommandAfterFlags(arguments string) bool {
	afterFlag := false
	for word := range strings.FieldsSeq(arguments) {
		if word[0] != '-' && !afterFlag {
			return true
		}
		afterFlag = word[0] == '-'
	}
	return false
}

// readCommand reads the command at the start of text, and returns how many bytes it took.
func readCommand(text string) (Command, int) {
	size, culprit := measure(text)
	command := Command{Source: strings.TrimRight(text[:size], margin)}
	switch {
	case culprit == wideSpace:
		command.Fault, command.Culprit = WideSpace, culprit
	case strings.ContainsRune(curlyQuotes, culprit):
		command.Fault, command.Culprit = CurlyQuote, culprit
	case culprit != 0 && hasHiddenSpace(command.Source):
		command.Fault, command.Culprit = HiddenSpace, culprit
	default:
		var ok bool
		if command.Args, ok = resp.SplitArgs([]byte(command.Source)); ok {
			break
		}
		// A stray quote must not swallow the commands that follow it.
		first, _, _ := strings.Cut(text, "\n")
		command.Source, command.Fault, size = first, BadQuoting, len(first)
	}
	return command, size
}

func hasHiddenSpace(source string) bool {
	_, culprit := measure(source)
	return culprit != 0
}

// measure finds the end of a command, and the first character outside quotes that cannot have been meant.
func measure(text string) (size int, culprit rune) {
	var quote, previous rune
	escaped, opensWord := false, false
	for i, r := range text {
		switch {
		case r == '\n' && (quote == 0 || !opensWord):
			return i, culprit
		case escaped:
			escaped = false
		case quote != 0:
			escaped = r == '\\' && (quote == '"' || strings.HasPrefix(text[i+1:], "'"))
			if r == quote {
				quote = 0
			}
		case r == '"' || r == '\'':
			quote, opensWord = r, previous == ' ' || previous == '\t'
		case culprit == 0 && r > '~' && strings.ContainsRune(curlyQuotes+hiddenSpaces+string(wideSpace), r):
			culprit = r
		}
		previous = r
	}
	return len(text), culprit
}

// HoldsSecret reports whether the command may have a password in it, and so must not be kept or shared.
func (c Command) HoldsSecret() bool {
	words := strings.Fields(strings.ToLower(strings.NewReplacer(`"`, "", "'", "").Replace(c.Source)))
	has := func(wanted ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
	}
	if len(words) == 0 {
		return false
	}
	switch words[0] {
	case "auth", "hello", "migrate":
		return has("auth", "auth2")
	case "acl":
		return has("setuser")
	case "config", "sentinel":
		return has("set") && has("requirepass", "masterauth", "auth-pass", "sentinel-pass")
	}
	return false
}
