package aof

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/redglass/redglass/engine/number"
	"github.com/redglass/redglass/engine/resp"
)

// ManifestSuffix ends the name of a manifest.
const ManifestSuffix = ".manifest"

// A Part is one of the files that make up a log.
type Part struct {
	Name string
	Seq  int64
}

// A Manifest lists a log's parts. Replacing it is the one atomic step that switches from an old log to a new one.
type Manifest struct {
	// Base holds the data as it once was, as an RDB or as commands. It has no name if there is none.
	Base Part
	// Increments hold the commands since, oldest first.
	Increments []Part
	// History is the parts that are no longer needed and may not have been deleted yet.
	History []Part
}

// Parts returns the files to load, in order.
func (m Manifest) Parts() []Part {
	if m.Base.Name == "" {
		return m.Increments
	}
	return append([]Part{m.Base}, m.Increments...)
}

// NextBase names the base that follows m's, for a log whose files all begin with prefix.
func (m Manifest) NextBase(prefix string, asRDB bool) Part {
	if asRDB {
		return newPart(prefix, m.Base.Seq+1, ".base.rdb")
	}
	return newPart(prefix, m.Base.Seq+1, ".base.aof")
}

// NextIncrement names the increment that follows m's last.
func (m Manifest) NextIncrement(prefix string) Part {
	seq := int64(1)
	if len(m.Increments) > 0 {
		seq += m.Increments[len(m.Increments)-1].Seq
	}
	return newPart(prefix, seq, ".incr.aof")
}

func newPart(prefix string, seq int64, suffix string) Part {
	return Part{prefix + "." + strconv.FormatInt(seq, 10) + suffix, seq}
}

// Bytes returns the content of the manifest file.
func (m Manifest) Bytes() (text []byte) {
	add := func(kind byte, parts ...Part) {
		for _, part := range parts {
			name := resp.AppendQuoted(nil, []byte(part.Name))
			if len(name) == len(`""`)+len(part.Name) && !strings.ContainsAny(part.Name, " '") {
				name = []byte(part.Name)
			}
			text = fmt.Appendf(text, "file %s seq %d type %c\n", name, part.Seq, kind)
		}
	}
	if m.Base.Name != "" {
		add('b', m.Base)
	}
	add('h', m.History...)
	add('i', m.Increments...)
	return text
}

// ParseManifest reads a manifest file.
func ParseManifest(text []byte) (m Manifest, err error) {
	for i, line := range bytes.Split(text, []byte("\n")) {
		if line = bytes.TrimSpace(line); len(line) == 0 || line[0] == '#' {
			continue
		}
		if err := m.parseLine(line); err != nil {
			return Manifest{}, fmt.Errorf("%w on line %d", err, i+1)
		}
	}
	if len(m.Parts()) == 0 {
		return Manifest{}, errors.New("the manifest lists no files")
	}
	return m, nil
}

func (m *Manifest) parseLine(line []byte) error {
	words, ok := resp.SplitArgs(line)
	if !ok || len(words)%2 != 0 {
		return errors.New("expected pairs of a name and a value")
	}
	var part Part
	var kind string
	for pair := range slices.Chunk(words, 2) { // later versions add names, which are passed over
		switch string(bytes.ToLower(pair[0])) {
		case "file":
			part.Name = string(pair[1])
		case "seq":
			part.Seq, _ = number.ParseInt(pair[1])
		case "type":
			kind = string(pair[1])
		}
	}
	return m.add(part, kind)
}

func (m *Manifest) add(part Part, kind string) error {
	switch {
	case part.Name == "" || part.Seq <= 0:
		return errors.New("expected a file name and a sequence number")
	case strings.ContainsAny(part.Name, `/\`):
		return fmt.Errorf("%q is a path, not a file name", part.Name)
	case slices.ContainsFunc(append(m.Parts(), m.History...), func(p Part) bool { return p.Name == part.Name }):
		return fmt.Errorf("%q is listed twice", part.Name)
	case kind == "b" && m.Base.Name != "":
		return errors.New("found a second base file")
	case kind == "b":
		m.Base = part
	case kind == "h":
		m.History = append(m.History, part)
	case kind != "i":
		return fmt.Errorf("unknown file type %q", kind)
	case part.Seq < m.NextIncrement("").Seq:
		return errors.New("the sequence numbers do not rise")
	default:
		m.Increments = append(m.Increments, part)
	}
	return nil
}
