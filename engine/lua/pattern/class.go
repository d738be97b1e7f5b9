package pattern

// takeClass reads what stands for one byte: a literal, a dot, an escape or a set. It returns "" if that is malformed.
func (m *Matcher) takeClass() string {
	rest, n := m.Pattern[m.item:], 1
	switch rest[0] {
	case '%':
		if n++; len(rest) == 1 {
			m.err = errTrailingEscape
			return ""
		}
	case '[':
		if n = setLength(rest); n == 0 {
			m.err = errOpenSet
			return ""
		}
		m.Spend(n / 8)
	}
	m.item += n
	return rest[:n]
}

// setLength returns the length of the set at the start of text, or 0. Its first member may be a ].
func setLength(text string) int {
	first := 1
	if len(text) > 1 && text[1] == '^' {
		first++
	}
	for i := first; i < len(text); i++ {
		if text[i] == '%' {
			i++
		} else if text[i] == ']' && i > first {
			return i + 1
		}
	}
	return 0
}

func (m *Matcher) accepts(class string, pos int) bool {
	if pos >= len(m.Subject) {
		return false
	}
	switch c := m.Subject[pos]; class[0] {
	case '.':
		return true
	case '%':
		return inClass(class[1], c)
	case '[':
		const longSet = 16
		if len(class) > longSet {
			m.Spend(len(class) / longSet)
		}
		return inSet(class, c)
	default:
		return class[0] == c
	}
}

func inSet(set string, c byte) bool {
	members, wanted := set[1:len(set)-1], true
	if members[0] == '^' {
		members, wanted = members[1:], false
	}
	for i := 0; i < len(members); i++ {
		found := members[i] == c
		if members[i] == '%' && i+1 < len(members) {
			i++
			found = inClass(members[i], c)
		} else if i+2 < len(members) && members[i+1] == '-' {
			found = members[i] <= c && c <= members[i+2]
			i += 2
		}
		if found {
			return wanted
		}
	}
	return !wanted
}

// inClass tests c against an escape such as %a, in the C locale. A capital letter negates, and any other byte is itself.
func inClass(name, c byte) bool {
	const caseBit = 'a' - 'A'
	letter, digit := c|caseBit-'a' < 26, c-'0' < 10
	var member bool
	switch name | caseBit {
	case 'a':
		member = letter
	case 'c':
		member = c < ' ' || c == 0x7f
	case 'd':
		member = digit
	case 'l':
		member = c-'a' < 26
	case 'p':
		member = ' ' < c && c < 0x7f && !letter && !digit
	case 's':
		member = c == ' ' || '\t' <= c && c <= '\r'
	case 'u':
		member = c-'A' < 26
	case 'w':
		member = letter || digit
	case 'x':
		member = digit || c|caseBit-'a' < 6
	case 'z':
		member = c == 0
	default:
		return name == c
	}
	return member == (name&caseBit != 0)
}
