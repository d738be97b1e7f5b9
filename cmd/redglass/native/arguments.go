package native

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/redglass/redglass/engine/config"
)

const maxIncludeDepth = 16

// A configuration is what the command line and the files that it names say, in order.
type configuration struct {
	file  string // absolute, or empty
	pairs []config.Pair
}

// parseArguments reads `[redis.conf] [--name value ...] [-]`, where "-" stands for settings on stdin.
func parseArguments(args []string, stdin io.Reader) (*configuration, error) {
	c := &configuration{}
	if len(args) > 0 && !strings.HasPrefix(args[0], "-") {
		var err error
		if c.file, err = filepath.Abs(args[0]); err != nil {
			return nil, err
		}
		if err := c.readFile(c.file, 0); err != nil {
			return nil, err
		}
		args = args[1:]
	}
	if i := slices.Index(args, "-"); i >= 0 && (i == 0 || i == len(args)-1) {
		text, err := io.ReadAll(stdin)
		if err == nil {
			err = c.readLines("stdin", text, 0)
		}
		if err != nil {
			return nil, err
		}
		args = slices.Concat(args[:i], args[i+1:])
	}
	return c, c.readFlags(args)
}

func (c *configuration) readFlags(args []string) error {
	isFlag := func(arg string) bool { return strings.HasPrefix(arg, "--") }
	for len(args) > 0 {
		words := strings.Fields(strings.TrimPrefix(args[0], "--"))
		if !isFlag(args[0]) || len(words) == 0 {
			return fmt.Errorf("expected a setting such as --port, not %q", args[0])
		}
		// The first value may itself start with dashes, as a password can. These two flags need no value.
		end := 1
		if len(words) == 1 && words[0] != "save" && words[0] != "sentinel" {
			if end++; end > len(args) {
				return fmt.Errorf("%s needs a value", args[0])
			}
		}
		for end < len(args) && !isFlag(args[end]) {
			end++
		}
		value := strings.Join(append(words[1:], args[1:end]...), " ")
		if err := c.add(config.Pair{Name: strings.ToLower(words[0]), Value: value}, 0); err != nil {
			return err
		}
		args = args[end:]
	}
	c.joinSavePoints()
	return nil
}

func (c *configuration) readFile(path string, depth int) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return c.readLines(path, text, depth)
}

func (c *configuration) readLines(source string, text []byte, depth int) error {
	pairs, err := config.Parse(text)
	for i := 0; i < len(pairs) && err == nil; i++ {
		err = c.add(pairs[i], depth)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", source, err)
	}
	return nil
}

func (c *configuration) add(pair config.Pair, depth int) error {
	if pair.Name != "include" {
		c.pairs = append(c.pairs, pair)
		return nil
	}
	if depth == maxIncludeDepth {
		return fmt.Errorf("includes nest more than %d deep", maxIncludeDepth)
	}
	paths := []string{pair.Value}
	if strings.ContainsAny(pair.Value, "*?[") {
		var err error
		if paths, err = filepath.Glob(pair.Value); err != nil {
			return err
		}
	}
	for _, path := range paths {
		if err := c.readFile(path, depth+1); err != nil {
			return err
		}
	}
	return nil
}

// joinSavePoints makes save lines add up, as they do in redis.conf. An empty one starts again.
func (c *configuration) joinSavePoints() {
	points := ""
	for i, pair := range c.pairs {
		if pair.Name == "save" {
			if pair.Value == "" {
				points = ""
			}
			points = strings.TrimSpace(points + " " + pair.Value)
			c.pairs[i].Value = points
		}
	}
}
