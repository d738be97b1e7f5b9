package scripting

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
)

// flags are what a script or function declares of itself.
type flags uint8

// The flags, in the order of flagNames.
const (
	noWrites flags = 1 << iota
	allowOOM
	allowStale
	noCluster
	allowCrossSlot
	// undeclared marks a script with no shebang, which is checked only as it calls each command.
	undeclared
)

func flagNames() []string {
	return []string{"no-writes", "allow-oom", "allow-stale", "no-cluster", "allow-cross-slot-keys"}
}

func (f flags) names() (names []string) {
	for i, name := range flagNames() {
		if f&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return names
}

func (e *Engine) flagNamed(name string) (f flags, ok bool) {
	if i := slices.Index(flagNames(), name); i >= 0 {
		return 1 << i, true
	}
	// Upstash's flag narrows a lock, and there is none here.
	return 0, name == "allow-key-locking" && e.settings.allowKeyLocking
}

// admission returns the flags by which the server admits a call of cmd.
func (f flags) admission(cmd server.Flags) server.Flags {
	if f&undeclared != 0 {
		return cmd
	}
	cmd &^= server.Stale | server.MayReplicate
	if f&noWrites == 0 {
		cmd |= server.Write
	}
	if f&(allowOOM|noWrites) == 0 {
		cmd |= server.DenyOOM
	}
	if f&allowStale != 0 {
		cmd |= server.Stale
	}
	return cmd
}

const shebang = "#!"

// splitShebang returns the words of the first line, and the code from that line's end on, so that line numbers hold.
// The code is nil if there is only one line, and the words are if their quotes are unbalanced.
func splitShebang(source []byte) (words [][]byte, code []byte) {
	end := bytes.IndexByte(source, '\n')
	if end < 0 {
		return nil, nil
	}
	words, _ = resp.SplitArgs(source[:end])
	return words, source[end:]
}

// scriptHeader reads a script's shebang, if it has one.
func (e *Engine) scriptHeader(source []byte) (declared flags, code []byte, err error) {
	if !bytes.HasPrefix(source, []byte(shebang)) {
		return undeclared | allowCrossSlot, source, nil
	}
	words, code := splitShebang(source)
	switch {
	case code == nil:
		return 0, nil, errors.New("Invalid script shebang")
	case len(words) == 0:
		return 0, nil, errors.New("Invalid engine in script shebang")
	case string(words[0]) != shebang+"lua":
		return 0, nil, errors.New("Unexpected engine in script shebang: " + server.CString(words[0]))
	}
	for _, word := range words[1:] {
		list, ok := strings.CutPrefix(server.CString(word), "flags=")
		if !ok {
			return 0, nil, errors.New("Unknown lua shebang option: " + list)
		}
		for name := range strings.SplitSeq(list, ",") {
			flag, ok := e.flagNamed(name)
			if !ok && list != "" {
				return 0, nil, errors.New("Unexpected flag in script shebang: " + name)
			}
			declared |= flag
		}
	}
	return declared, code, nil
}

// libraryHeader reads the shebang that a library must have.
func libraryHeader(source []byte) (name string, code []byte, err error) {
	if !bytes.HasPrefix(source, []byte(shebang)) {
		return "", nil, errors.New("Missing library metadata")
	}
	words, code := splitShebang(source)
	if len(words) == 0 {
		return "", nil, errors.New("Invalid library metadata")
	}
	named := false
	for _, word := range words[1:] {
		key, value, ok := bytes.Cut(word, []byte("="))
		switch {
		case !ok || !server.Is(key, "name"):
			return "", nil, errors.New("Invalid metadata value given: " + server.CString(word))
		case named:
			return "", nil, errors.New("Invalid metadata value, name argument was given multiple times")
		}
		name, named = string(value), true
	}
	switch engine := words[0][len(shebang):]; {
	case !named:
		return "", nil, errors.New("Library name was not given")
	case !isName(name):
		return "", nil, errors.New(badName)
	case !server.Is(engine, "lua"):
		return "", nil, errors.New("Engine '" + server.CString(engine) + "' not found")
	}
	return name, code, nil
}

const badName = "Library names can only contain letters, numbers, or underscores(_) and must be at least one character long"

func isName(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool {
		return r != '_' && (r < '0' || r > '9') && (r < 'a' || r > 'z') && (r < 'A' || r > 'Z')
	})
}
