package experiment

import (
	"maps"
	"slices"
	"strings"

	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/ui/cli"
	"github.com/redglass/redglass/ui/console"
)

// maxStepLines bounds the search for the end of a quoted argument, such as a script.
const maxStepLines = 80

// Parse reads an experiment whose first line has the given number. It returns every mistake, and the other steps.
func Parse(source string, firstLine int) (steps []Step, problems []Problem) {
	lines := strings.Split(strings.ReplaceAll(source, "\r\n", "\n"), "\n")
	for i := 0; i < len(lines); i++ {
		line := strings.TrimSpace(lines[i])
		if line == "" {
			continue
		}
		s := Step{Line: firstLine + i, First: 1, Last: 1}
		if comment, ok := strings.CutPrefix(line, "#"); ok {
			s.Source = strings.TrimSpace(comment)
			steps = append(steps, s)
			continue
		}
		size := extent(lines[i:])
		if problem := s.parse(strings.TrimSpace(strings.Join(lines[i:i+size], "\n"))); problem != nil {
			problems = append(problems, *problem)
		} else {
			steps = append(steps, s)
		}
		i += size - 1
	}
	return steps, problems
}

// extent is how many lines the first step takes: more than one if a quote stays open, and is closed later.
func extent(lines []string) int {
	for n := 1; n <= min(len(lines), maxStepLines); n++ {
		action, _, _ := cutUnquoted(strings.Join(lines[:n], "\n"), "=>")
		if _, closed := resp.SplitArgs([]byte(action)); closed {
			return n
		}
	}
	return 1
}

// cutUnquoted cuts at the first separator that follows a space and is outside quotes.
func cutUnquoted(line, separator string) (before, after string, found bool) {
	var quote byte
	for i := 0; i < len(line); i++ {
		switch c := line[i]; {
		case quote != 0 && c == '\\' && (quote == '"' || strings.HasPrefix(line[i+1:], "'")):
			i++
		case c == quote:
			quote = 0
		case quote != 0:
		case c == '"' || c == '\'':
			quote = c
		case (c == ' ' || c == '\t') && strings.HasPrefix(line[i+1:], separator):
			return strings.TrimSpace(line[:i]), strings.TrimSpace(line[i+1+len(separator):]), true
		}
	}
	return line, "", false
}

func (s *Step) fault(id string, args ...any) *Problem {
	problem := Fault(s.Line, id, args...)
	return &problem
}

func (s *Step) parse(line string) *Problem {
	line, want, expects := cutUnquoted(line, "=>")
	if s.Want = want; expects && want == "" {
		return s.fault("experiment.no-expectation")
	}
	line, filters, more := cutUnquoted(line, "| ")
	for more {
		var filter string
		filter, filters, more = cutUnquoted(filters, "| ")
		words, problem := s.split(filter)
		if problem != nil {
			return problem
		}
		if len(words) != filterWords(words[0]) {
			return s.fault("experiment.filter", filter)
		}
		s.Filters = append(s.Filters, words)
	}
	line = s.takePrefixes(line)
	if s.First < 0 || s.Times() < 1 || s.Times() > maxRepeats {
		return s.fault("experiment.repeats", maxRepeats)
	}
	if s.Within < 0 {
		return s.fault("experiment.usage", "within DURATION COMMAND => REPLY")
	}
	return s.parseAction(line)
}

// takePrefixes reads "* A> within 5s pipe 10x", of which any part may be missing, and returns the rest.
func (s *Step) takePrefixes(line string) string {
	take := func(accept func(word string) bool) bool {
		word, rest, _ := strings.Cut(line, " ")
		if !accept(word) {
			return false
		}
		line = strings.TrimSpace(rest)
		return true
	}
	exactly := func(want string) bool { return take(func(word string) bool { return word == want }) }
	s.Featured = exactly("*")
	take(func(word string) (ok bool) {
		if word, ok = strings.CutSuffix(word, ">"); ok {
			s.Prompt = word
		}
		return ok
	})
	if exactly("within") && !take(func(word string) bool { s.Within = Duration(word); return s.Within > 0 }) {
		s.Within = -1
	}
	s.Piped = exactly("pipe")
	take(s.takeRepetition)
	return line
}

func (s *Step) takeRepetition(word string) bool {
	count := strings.TrimRight(word, "x×")
	if count == word || count == "" || count[0] < '0' || count[0] > '9' {
		return false
	}
	if first, last, isRange := strings.Cut(count, ".."); isRange {
		s.First, count = Number(first), last
	}
	s.Last = Number(count)
	return true
}

func (s *Step) parseAction(line string) (problem *Problem) {
	event, isEvent := strings.CutPrefix(line, "!")
	switch s.Source = strings.TrimSpace(event); {
	case line == "..." || line == "…":
		s.Kind = Listen
		return nil
	case isEvent:
		s.Kind = Event
	default:
		s.Kind = Command
	}
	if s.Args, problem = s.split(s.Source); problem != nil {
		return problem
	}
	size := 0
	for _, arg := range slices.Concat(s.Args, slices.Concat(s.Filters...), []string{s.Want}) {
		size += len(arg) + fillerBytes(arg)
	}
	if size > maxStepBytes/s.Times() {
		return s.fault("experiment.too-large", maxStepBytes>>20)
	}
	if !isEvent {
		return nil
	}
	v, known := verbs[s.Args[0]]
	if !known {
		return s.fault("experiment.verb", s.Args[0], strings.Join(slices.Sorted(maps.Keys(verbs)), ", "))
	}
	if !v.accepts(s.Args[1:]) || s.Times() > 1 {
		return s.fault("experiment.usage", strings.TrimSpace("! "+s.Args[0]+" "+v.usage))
	}
	return nil
}

// split reads words as the console does, and explains a fault as it does.
func (s *Step) split(source string) (words []string, problem *Problem) {
	for command := range cli.Read(source, func(string) bool { return true }) {
		if command.Fault != cli.NoFault {
			return nil, &Problem{s.Line, console.Explain(command)}
		}
		for _, arg := range command.Args {
			words = append(words, string(arg))
		}
	}
	if len(words) == 0 {
		return nil, s.fault("experiment.no-command")
	}
	return words, nil
}
