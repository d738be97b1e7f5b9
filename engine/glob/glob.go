// Package glob matches Redis's patterns: * for any run of bytes, ? for one, [a-z] and [^a-z] for a class, \ to escape.
//
// Only the last star is ever retried, so a match takes at most len(pattern) × len(text) steps and no recursion.
package glob

// maxStars is where Redis gives up, to protect its stack: a pattern with more runs of stars matches nothing.
const maxStars = 1000

// Match reports whether pattern matches all of text.
// As in Redis, empty text matches only the empty pattern; callers that want "*" to match it check for that first.
func Match[P, T string | []byte](pattern P, text T) bool {
	if len(text) == 0 {
		return len(pattern) == 0
	}
	p, t := 0, 0
	afterStar, starText, stars := -1, 0, 0
	for t < len(text) {
		if p < len(pattern) && pattern[p] == '*' {
			p++
			if p == len(pattern) {
				return true
			}
			if pattern[p] != '*' {
				stars++
			}
			if stars > maxStars {
				return false
			}
			afterStar, starText = p, t
		} else if next, ok := matchByte(pattern, p, text[t]); ok {
			p, t = next, t+1
		} else if afterStar >= 0 {
			starText++
			p, t = afterStar, starText
		} else {
			return false
		}
	}
	for p < len(pattern) && pattern[p] == '*' {
		p++
	}
	return p == len(pattern)
}

// matchByte matches c against the item of pattern that starts at p, and returns where the next one starts.
func matchByte[P string | []byte](pattern P, p int, c byte) (next int, ok bool) {
	switch {
	case p == len(pattern):
		return p, false
	case pattern[p] == '?':
		return p + 1, true
	case pattern[p] == '[':
		return matchClass(pattern, p+1, c)
	case pattern[p] == '\\' && p+1 < len(pattern):
		p++
	}
	return p + 1, pattern[p] == c
}

// matchClass accepts a class that is never closed, and a range in either order, as Redis does.
func matchClass[P string | []byte](pattern P, p int, c byte) (next int, ok bool) {
	negated := p < len(pattern) && pattern[p] == '^'
	if negated {
		p++
	}
	for ; p < len(pattern) && pattern[p] != ']'; p++ {
		low, high := pattern[p], pattern[p]
		if low == '\\' && p+1 < len(pattern) {
			p++
			low, high = pattern[p], pattern[p]
		} else if p+2 < len(pattern) && pattern[p+1] == '-' {
			p += 2
			high = pattern[p]
		}
		// Redis compares range ends as signed chars.
		ok = ok || min(int8(low), int8(high)) <= int8(c) && int8(c) <= max(int8(low), int8(high))
	}
	return min(p+1, len(pattern)), ok != negated
}
