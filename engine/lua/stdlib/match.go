package stdlib

import (
	"strings"

	"github.com/redglass/redglass/engine/lua"
	"github.com/redglass/redglass/engine/lua/pattern"
)

// A scan looks for the pattern in argument 2 in the string in argument 1.
type scan struct {
	pattern.Matcher
	anchored bool
	// start and end are those of the last match.
	start, end int
}

func newScan(c lua.Call, mayAnchor bool) *scan {
	s := &scan{Matcher: pattern.Matcher{Subject: c.Text(1), Pattern: lua.CString(c.Text(2)), Spend: c.Spend}}
	c.Spend(len(c.Text(2)) / 64)
	if mayAnchor {
		s.Pattern, s.anchored = strings.CutPrefix(s.Pattern, "^")
	}
	return s
}

func (s *scan) find(c lua.Call, from int) bool {
	for s.start = from; s.start <= len(s.Subject); s.start++ {
		var err error
		if s.end, err = s.MatchAt(s.start); err != nil {
			c.Fail(err.Error())
		}
		if s.end >= 0 || s.anchored {
			return s.end >= 0
		}
	}
	return false
}

// resumeAt returns where the search goes on, which after an empty match is one byte further.
func (s *scan) resumeAt() int { return max(s.end, s.start+1) }

// capture takes the whole match for the first capture of a pattern that has none.
func (s *scan) capture(c lua.Call, i int) lua.Value {
	if i == 0 && s.Captures() == 0 {
		return c.Substring(s.Subject[s.start:s.end])
	}
	capture, err := s.Capture(i)
	if err != nil {
		c.Fail(err.Error())
	}
	if capture.IsPosition {
		return lua.Number(capture.Start + 1)
	}
	return c.Substring(s.Subject[capture.Start:capture.End])
}

func (s *scan) pushCaptures(c lua.Call, atLeast int) int {
	count := max(s.Captures(), atLeast)
	for i := range count {
		c.Push(s.capture(c, i))
	}
	return count
}

// search is string.find, or string.match if positions are not wanted.
func search(c lua.Call, positions bool) int {
	subject, wanted := c.Text(1), c.Text(2)
	from := min(max(fromStart(c.IntOr(3, 1), len(subject))-1, 0), len(subject))
	if positions && (lua.IsTrue(c.Arg(4)) || !strings.ContainsAny(lua.CString(wanted), pattern.Specials)) {
		offset := strings.Index(subject[from:], wanted)
		if offset < 0 {
			c.Spend((len(subject) - from + len(wanted)) / 16)
			return c.Return(lua.Nil)
		}
		c.Spend((offset + len(wanted)) / 16)
		return c.Return(lua.Number(from+offset+1), lua.Number(from+offset+len(wanted)))
	}
	switch s := newScan(c, true); {
	case !s.find(c, from):
		return c.Return(lua.Nil)
	case positions:
		return c.Return(lua.Number(s.start+1), lua.Number(s.end)) + s.pushCaptures(c, 0)
	default:
		return s.pushCaptures(c, 1)
	}
}

func gmatch(c lua.Call) int {
	s, from := newScan(c, false), 0
	return c.Return(c.NewFunction(func(c lua.Call) int {
		if !s.find(c, from) {
			return 0
		}
		from = s.resumeAt()
		return s.pushCaptures(c, 1)
	}, c.Arg(1), c.Arg(2)))
}

func gsub(c lua.Call) int {
	s := newScan(c, true)
	limit := c.Int32(4, len(s.Subject)+1)
	template, isText := lua.ToString(c.Arg(3))
	kind := lua.TypeName(c.Arg(3))
	c.Require(isText || kind == "function" || kind == "table", 3, "string/function/table expected")
	if s.anchored {
		limit = min(limit, 1)
	}
	result := lua.Buffer{VM: c.VM}
	count, copied := 0, 0
	for from := 0; count < limit && s.find(c, from); from = s.resumeAt() {
		result.Add(s.Subject[copied:s.start])
		if isText {
			s.expand(c, &result, template)
		} else {
			result.AddResult(func() string { return s.lookUp(c, c.Arg(3)) })
		}
		count, copied = count+1, s.end
	}
	result.Add(s.Subject[copied:])
	return c.Return(result.Value(), lua.Number(count))
}

func (s *scan) expand(c lua.Call, result *lua.Buffer, template string) {
	for {
		c.Spend(1)
		literal, rest, escaped := strings.Cut(template, "%")
		result.Add(literal)
		switch {
		case !escaped:
			return
		case rest == "":
			result.AddByte(0) // Lua 5.1 reads the string's terminator
			return
		case rest[0] == '0':
			result.Add(s.Subject[s.start:s.end])
		case rest[0]-'1' < 9:
			text, _ := lua.ToString(s.capture(c, int(rest[0]-'1')))
			result.Add(text)
		default:
			result.AddByte(rest[0])
		}
		template = rest[1:]
	}
}

// lookUp asks a table or function what replaces the match.
func (s *scan) lookUp(c lua.Call, replacer lua.Value) string {
	var answer lua.Value
	if _, isTable := replacer.(*lua.Table); isTable {
		answer = c.Index(replacer, s.capture(c, 0))
	} else {
		captures := make([]lua.Value, max(s.Captures(), 1))
		for i := range captures {
			captures[i] = s.capture(c, i)
		}
		answer = c.Invoke(replacer, captures...)
	}
	if !lua.IsTrue(answer) {
		return s.Subject[s.start:s.end]
	}
	text, ok := lua.ToString(answer)
	if !ok {
		c.Fail("invalid replacement value (a " + lua.TypeName(answer) + ")")
	}
	return text
}
