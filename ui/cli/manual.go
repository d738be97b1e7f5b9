package cli

import (
	"slices"
	"strings"

	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/syntax"
)

// A Doc is what the console needs to know of a command.
type Doc struct {
	// Name is in upper case. A subcommand's is two words.
	Name                         string
	Syntax, Summary, Cost, Group string
	// Plain commands answer once and at once, so others can be sent behind them.
	Plain bool
}

// A Manual is the Docs of all commands, sorted by name.
type Manual []Doc

func (m Manual) find(name string) *Doc {
	i, found := slices.BinarySearchFunc(m, strings.ToUpper(name), func(d Doc, name string) int { return strings.Compare(d.Name, name) })
	if !found {
		return nil
	}
	return &m[i]
}

// Has reports whether a word names a command.
func (m Manual) Has(word string) bool { return m.find(word) != nil }

// Lookup returns the Doc of a command line, or nil, and the arguments that follow its name.
func (m Manual) Lookup(args [][]byte) (*Doc, [][]byte) {
	const longestName = 32
	if len(args) == 0 || len(args[0]) > longestName {
		return nil, nil
	}
	if len(args) > 1 && len(args[1]) <= longestName {
		if doc := m.find(string(args[0]) + " " + string(args[1])); doc != nil {
			return doc, args[2:]
		}
	}
	return m.find(string(args[0])), args[1:]
}

// Select returns the commands of a group, given as "@name", or a command and its subcommands.
func (m Manual) Select(topic string) (docs []Doc) {
	group, isGroup := strings.CutPrefix(topic, "@")
	for _, doc := range m {
		if isGroup && strings.EqualFold(doc.Group, group) || strings.HasPrefix(doc.Name+" ", strings.ToUpper(topic)+" ") {
			docs = append(docs, doc)
		}
	}
	return docs
}

// Groups returns the names of the groups, sorted.
func (m Manual) Groups() (groups []string) {
	for _, doc := range m {
		if doc.Group != "" && !slices.Contains(groups, doc.Group) {
			groups = append(groups, doc.Group)
		}
	}
	slices.Sort(groups)
	return groups
}

// maxHinted is the longest line that gets hints and completions.
const maxHinted = 2000

// splitDraft divides an unfinished line into its whole words and the one being typed.
func splitDraft(line string) (done [][]byte, partial string, ok bool) {
	if len(line) > maxHinted || strings.Contains(line, "\n") {
		return nil, "", false
	}
	if done, ok = resp.SplitArgs([]byte(line)); !ok || len(done) == 0 || strings.HasSuffix(line, " ") {
		return done, "", ok
	}
	return done[:len(done)-1], string(done[len(done)-1]), true
}

// Hint returns what to show after an unfinished line: the arguments that may still follow.
func (m Manual) Hint(line string) string {
	words, partial, ok := splitDraft(line)
	gap := ""
	if partial != "" {
		words, gap = append(words, []byte(partial)), " "
	}
	doc, args := m.Lookup(words)
	if !ok || doc == nil {
		return ""
	}
	var hints []string
	for _, t := range advance(syntax.Parse(doc.Syntax), args) {
		hints = append(hints, t.Source)
	}
	if len(hints) == 0 {
		return ""
	}
	return gap + strings.Join(hints, " ")
}

// Complete returns the ways to finish the word being typed, each as a whole line.
// Where a key is due, keys lists some of those that start with a prefix.
func (m Manual) Complete(line string, keys func(prefix string) []string) (lines []string) {
	words, partial, ok := splitDraft(line)
	stem, isBare := strings.CutSuffix(line, partial)
	if !ok || !isBare {
		return nil
	}
	offer := func(word string) {
		if line == strings.ToLower(line) && syntax.IsKeyword(word) {
			word = strings.ToLower(word)
		}
		if len(word) >= len(partial) && strings.EqualFold(word[:len(partial)], partial) && !slices.Contains(lines, stem+word) {
			lines = append(lines, stem+word)
		}
	}
	if len(words) > 0 && strings.EqualFold(string(words[0]), "help") {
		words = words[1:]
		for _, group := range m.Groups() {
			offer("@" + group)
		}
	}
	for _, doc := range m {
		name, sub, isSub := strings.Cut(doc.Name, " ")
		if len(words) == 0 {
			offer(name)
		} else if len(words) == 1 && isSub && strings.EqualFold(name, string(words[0])) {
			offer(sub)
		}
	}
	if doc, args := m.Lookup(words); doc != nil {
		for _, s := range steps(advance(syntax.Parse(doc.Syntax), args)) {
			if syntax.IsKeyword(s.word) {
				offer(s.word)
			} else if namesKey(s.word) {
				for _, key := range keys(partial) {
					lines = append(lines, stem+Quote([]byte(key)))
				}
			}
		}
	}
	return lines
}

func namesKey(placeholder string) bool {
	return placeholder == "source" || placeholder == "destination" || strings.HasSuffix(strings.TrimRight(placeholder, "12"), "key")
}

// Elsewhere says where a command that this engine lacks comes from: the name of a module, or a version of Redis.
func Elsewhere(command string) (module, version string) {
	command = strings.ToUpper(command)
	prefix, _, dotted := strings.Cut(command, ".")
	switch {
	case dotted:
		return map[string]string{
			"JSON": "RedisJSON", "FT": "RediSearch", "TS": "RedisTimeSeries", "GRAPH": "RedisGraph", "RG": "RedisGears",
			"BF": "RedisBloom", "CF": "RedisBloom", "CMS": "RedisBloom", "TOPK": "RedisBloom", "TDIGEST": "RedisBloom",
			"CL": "redis-cell",
		}[prefix], ""
	case slices.Contains(strings.Fields(redis8Commands), command):
		return "", "8"
	}
	return "", ""
}

const redis8Commands = `DELEX DIGEST MSETEX XACKDEL XDELEX XCFGSET HOTKEYS
	VADD VCARD VDIM VEMB VGETATTR VINFO VISMEMBER VLINKS VRANDMEMBER VRANGE VREM VSETATTR VSIM`
