package config

import (
	"bytes"
	"strings"

	"github.com/redglass/redglass/engine/resp"
)

// Lines are a directive of redis.conf that is no Setting and may stand many times, such as "user".
type Lines struct {
	Name string
	// Load takes what follows the name on one line.
	Load func(string) error
	// Args returns, for each line that Rewrite should save, the words after the name.
	Args func() [][]string
}

// AddLines registers such a directive.
func (r *Registry) AddLines(lines Lines) { r.lines = append(r.lines, lines) }

// Directives returns the present lines of such a directive, as Load takes them.
func (r *Registry) Directives(name string) (pairs []Pair) {
	for _, lines := range r.lines {
		if lines.Name == name {
			for _, args := range lines.Args() {
				pairs = append(pairs, Pair{Name: name, Value: strings.Join(args, " ")})
			}
		}
	}
	return pairs
}

// Rewrite returns a redis.conf that gives the present settings. It keeps the old file's comments, order and unknown
// lines, updates a setting where it first stands, and adds at the end those that are missing and not at their default.
func (r *Registry) Rewrite(old []byte) []byte {
	var names []string
	current := map[string][]byte{}
	for _, s := range r.all {
		names, current[s.Name] = append(names, s.Name), appendLine(nil, s.Name, s.words())
	}
	for _, extra := range r.lines {
		names, current[extra.Name] = append(names, extra.Name), nil
		for _, args := range extra.Args() {
			current[extra.Name] = appendLine(current[extra.Name], extra.Name, args)
		}
	}

	var text []byte
	for line := range bytes.Lines(old) {
		name := r.directiveOf(line)
		if replacement, known := current[name]; known {
			text, current[name] = append(text, replacement...), nil
		} else {
			text = append(append(text, bytes.TrimSuffix(line, []byte("\n"))...), '\n')
		}
	}
	for _, name := range names {
		if s := r.Lookup(name); s == nil || s.Get() != s.Default {
			text = append(text, current[name]...)
		}
	}
	return text
}

func (r *Registry) directiveOf(line []byte) string {
	pairs, _ := Parse(line) // a line that does not parse is kept as it is
	if len(pairs) == 0 {
		return ""
	}
	if s := r.Lookup(pairs[0].Name); s != nil {
		return s.Name
	}
	return pairs[0].Name
}

func (s *Setting) words() []string {
	if s.Traits&Words != 0 {
		return strings.Split(s.Get(), " ")
	}
	return []string{s.Get()}
}

func appendLine(text []byte, name string, args []string) []byte {
	text = append(text, name...)
	for _, arg := range args {
		word := resp.AppendQuoted(nil, []byte(arg))
		if arg != "" && len(word) == len(arg)+2 && !strings.ContainsAny(arg, " '") {
			word = []byte(arg)
		}
		text = append(append(text, ' '), word...)
	}
	return append(text, '\n')
}
