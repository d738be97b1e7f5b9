package differential

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// A generator makes random commands from the templates of one file.
type generator struct {
	t                    *testing.T
	pools                map[string][]string
	setup, body, finally []template // a template is in body as many times as its weight
	random               *rand.Rand
}

type template struct {
	words  []string
	ways   []string
	intact bool
}

// A command is a template with its choices made.
type command template

func parseGenerator(t *testing.T, lines []string) *generator {
	g := &generator{t: t, pools: map[string][]string{}}
	for _, line := range lines {
		if definition, ok := strings.CutPrefix(line, "pool "); ok {
			name, values, _ := strings.Cut(definition, " = ")
			g.pools["<"+name+">"] = splitWords(t, values)
		} else if !isRemark(line) {
			g.addTemplate(line)
		}
	}
	return g
}

func (g *generator) addTemplate(line string) {
	prompt, text, ok := strings.Cut(line, "> ")
	if !ok {
		g.t.Fatalf("not a template: %s", line)
	}
	added, list, weight := template{words: splitWords(g.t, text)}, &g.body, 1
	for word := range strings.FieldsSeq(prompt) {
		switch n, err := strconv.Atoi(word); {
		case err == nil:
			weight = n
		case word == "setup":
			list = &g.setup
		case word == "finally":
			list = &g.finally
		case word == "intact":
			added.intact = true
		case ways[word] != nil:
			added.ways = append(added.ways, word)
		default:
			g.t.Fatalf("unknown word %q in %s", word, line)
		}
	}
	*list = append(*list, slices.Repeat([]template{added}, weight)...)
}

func (g *generator) stream(seed, length int) (commands []command) {
	g.random = rand.New(rand.NewPCG(uint64(seed), 0))
	if seed%2 == 1 {
		commands = append(commands, command{words: []string{"HELLO", "3"}, ways: []string{"kind"}})
	}
	for _, each := range g.setup {
		commands = append(commands, g.fill(each))
	}
	for range length {
		commands = append(commands, g.damage(g.fill(pick(g.random, g.body))))
	}
	for _, each := range g.finally {
		commands = append(commands, g.fill(each))
	}
	return commands
}

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }

func (g *generator) fill(from template) command {
	from.words = g.expand(from.words)
	return command(from)
}

// damage now and then gives a command one argument too few or too many.
func (g *generator) damage(c command) command {
	switch roll := g.random.IntN(60); {
	case c.intact:
	case roll == 0 && len(c.words) > 1:
		c.words = c.words[:len(c.words)-1]
	case roll == 1:
		c.words = append(c.words, "stray")
	}
	return c
}

func (g *generator) expand(words []string) (expanded []string) {
	for len(words) > 0 {
		var times int
		switch words[0] {
		case "[":
			times = g.random.IntN(2)
		case "{":
			times = 1 + g.random.IntN(4)
		default:
			expanded, words = append(expanded, g.choose(words[0])), words[1:]
			continue
		}
		end := g.closingBracket(words)
		for range times {
			expanded = append(expanded, g.expand(words[1:end])...)
		}
		words = words[end+1:]
	}
	return expanded
}

func (g *generator) closingBracket(words []string) int {
	depth := 0
	for i, word := range words {
		switch word {
		case "[", "{":
			depth++
		case "]", "}":
			depth--
		}
		if depth == 0 {
			return i
		}
	}
	g.t.Fatalf("unclosed bracket in %q", words)
	return 0
}

var (
	poolName = regexp.MustCompile(`<[a-z][a-z0-9-]*>`)
	repeated = regexp.MustCompile(`^(.+)\*(\d+)$`)
)

func (g *generator) choose(word string) string {
	word = pick(g.random, strings.Split(word, "|"))
	if match := repeated.FindStringSubmatch(word); match != nil {
		times, _ := strconv.Atoi(match[2])
		word = strings.Repeat(match[1], times)
	}
	return poolName.ReplaceAllStringFunc(word, func(name string) string {
		if g.pools[name] == nil {
			g.t.Fatalf("no pool %s", name)
		}
		return g.choose(pick(g.random, g.pools[name]))
	})
}
