package config

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/redglass/redglass/engine/resp"
)

// Parse reads the lines of a redis.conf. Names come back in lower case, and a value's words joined by spaces.
func Parse(text []byte) (pairs []Pair, err error) {
	const byteOrderMark = "\ufeff"
	for i, line := range bytes.Split(bytes.TrimPrefix(text, []byte(byteOrderMark)), []byte("\n")) {
		if line = bytes.TrimSpace(line); len(line) == 0 || line[0] == '#' {
			continue
		}
		words, ok := resp.SplitArgs(line)
		if !ok {
			return nil, fmt.Errorf("line %d: unbalanced quotes", i+1)
		}
		pairs = append(pairs, Pair{strings.ToLower(string(words[0])), string(bytes.Join(words[1:], []byte(" ")))})
	}
	return pairs, nil
}
