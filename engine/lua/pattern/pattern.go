// Package pattern matches Lua 5.1 patterns.
//
// A pattern has no alternatives, so the only choices are how often an item repeats. The matcher keeps those on a stack
// of its own, one for each repeated item, and so never recurses.
package pattern

import (
	"errors"
	"math/bits"
	"strings"
)

// MaxCaptures is the most captures that a pattern may have.
const MaxCaptures = 32

// Specials are the bytes without which a pattern is plain text.
const Specials = "^$*+?.([%-"

// The faults of a pattern. As in Lua, one is found only when matching gets that far.
var (
	errTrailingEscape = errors.New("malformed pattern (ends with '%')")
	errOpenSet        = errors.New("malformed pattern (missing ']')")
	errFrontier       = errors.New("missing '[' after '%f' in pattern")
	errBalance        = errors.New("unbalanced pattern")
	errCloseCapture   = errors.New("invalid pattern capture")
	errManyCaptures   = errors.New("too many captures")
	errUnfinished     = errors.New("unfinished capture")
	errCaptureIndex   = errors.New("invalid capture index")
)

// A Capture is a part of the subject, or only a position in it.
type Capture struct {
	Start, End int
	IsPosition bool
}

// A Matcher matches one pattern, without its ^ anchor, against one subject.
type Matcher struct {
	Pattern, Subject string
	// Spend is told of the work done, and may panic to stop it.
	Spend func(steps int)

	state
	captures []Capture
	choices  []choice
	err      error
}

type state struct {
	pos, item int // in the subject and in the pattern
	count     int
	open      uint32 // a bit for each capture that is not closed yet
}

// A choice is a repeated item that could have matched another number of bytes. Its state is the one just after it.
type choice struct {
	state
	// A greedy item gives bytes back, down to floor. A lazy one takes another byte of its class.
	floor     int
	lazyClass string
}

// MatchAt tries the pattern at one position, and returns where the match ends, or -1.
func (m *Matcher) MatchAt(start int) (end int, err error) {
	m.state, m.choices = state{pos: start}, m.choices[:0]
	for m.item < len(m.Pattern) {
		m.Spend(1)
		if !m.step() && (m.err != nil || !m.backtrack()) {
			return -1, m.err
		}
	}
	return m.pos, nil
}

// Captures returns the number of captures in the last match.
func (m *Matcher) Captures() int { return m.count }

// Capture returns a capture of the last match, counting from 0.
func (m *Matcher) Capture(i int) (Capture, error) {
	switch {
	case i >= m.count:
		return Capture{}, errCaptureIndex
	case m.open&(1<<i) != 0:
		return Capture{}, errUnfinished
	}
	return m.captures[i], nil
}

func (m *Matcher) fail(err error) bool {
	m.err = err
	return false
}

func (m *Matcher) backtrack() bool {
	for ; len(m.choices) > 0; m.choices = m.choices[:len(m.choices)-1] {
		switch c := &m.choices[len(m.choices)-1]; {
		case c.lazyClass == "" && c.pos > c.floor:
			c.pos--
			m.state = c.state
			return true
		case c.lazyClass != "" && m.accepts(c.lazyClass, c.pos):
			c.pos++
			m.state = c.state
			return true
		}
	}
	return false
}

func (m *Matcher) step() bool {
	switch rest := m.Pattern[m.item:]; {
	case rest[0] == '(':
		return m.openCapture(strings.HasPrefix(rest, "()"))
	case rest[0] == ')':
		return m.closeCapture()
	case rest == "$":
		m.item++
		return m.pos == len(m.Subject)
	case rest[0] != '%' || len(rest) == 1:
	case rest[1] == 'b':
		return m.balanced(rest[2:])
	case rest[1] == 'f':
		return m.frontier()
	case rest[1]-'0' <= 9:
		return m.backReference(int(rest[1]) - '1')
	}
	return m.repetition()
}

func (m *Matcher) openCapture(isPosition bool) bool {
	if m.count == MaxCaptures {
		return m.fail(errManyCaptures)
	}
	m.captures = append(m.captures[:m.count], Capture{m.pos, m.pos, isPosition})
	if m.item++; isPosition {
		m.item++
	} else {
		m.open |= 1 << m.count
	}
	m.count++
	return true
}

func (m *Matcher) closeCapture() bool {
	if m.open == 0 {
		return m.fail(errCloseCapture)
	}
	innermost := bits.Len32(m.open) - 1
	m.captures[innermost].End = m.pos
	m.open &^= 1 << innermost
	m.item++
	return true
}

func (m *Matcher) balanced(pair string) bool {
	if len(pair) < 2 {
		return m.fail(errBalance)
	}
	if !strings.HasPrefix(m.Subject[m.pos:], pair[:1]) {
		return false
	}
	start, depth := m.pos, 1
	for m.pos++; m.pos < len(m.Subject) && depth > 0; m.pos++ {
		switch m.Subject[m.pos] {
		case pair[1]:
			depth--
		case pair[0]:
			depth++
		}
	}
	m.Spend((m.pos - start) / 8)
	m.item += len("%b()")
	return depth == 0
}

func (m *Matcher) frontier() bool {
	if m.item += len("%f"); !strings.HasPrefix(m.Pattern[m.item:], "[") {
		return m.fail(errFrontier)
	}
	var before, after byte
	if m.pos > 0 {
		before = m.Subject[m.pos-1]
	}
	if m.pos < len(m.Subject) {
		after = m.Subject[m.pos]
	}
	set := m.takeClass()
	return set != "" && !inSet(set, before) && inSet(set, after)
}

func (m *Matcher) backReference(i int) bool {
	if i < 0 || i >= m.count || m.open&(1<<i) != 0 {
		return m.fail(errCaptureIndex)
	}
	capture := m.captures[i]
	text := m.Subject[capture.Start:capture.End]
	m.Spend(len(text) / 64)
	if capture.IsPosition || !strings.HasPrefix(m.Subject[m.pos:], text) {
		return false
	}
	m.pos, m.item = m.pos+len(text), m.item+len("%1")
	return true
}

func (m *Matcher) repetition() bool {
	class := m.takeClass()
	if class == "" {
		return false
	}
	least, most, suffix := 1, 1, byte(0)
	if m.item < len(m.Pattern) {
		suffix = m.Pattern[m.item]
	}
	switch suffix {
	case '-':
		m.item++
		m.choices = append(m.choices, choice{state: m.state, lazyClass: class})
		return true
	case '?':
		least, m.item = 0, m.item+1
	case '*':
		least, most, m.item = 0, len(m.Subject), m.item+1
	case '+':
		most, m.item = len(m.Subject), m.item+1
	}
	start := m.pos
	for m.pos-start < most && m.accepts(class, m.pos) {
		m.pos++
	}
	m.Spend((m.pos - start) / 4)
	if m.pos > start+least {
		m.choices = append(m.choices, choice{state: m.state, floor: start + least})
	}
	return m.pos >= start+least
}
