package stdlib_test

import (
	"encoding/json"
	"math/rand/v2"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/redglass/redglass/engine/lua"
	"github.com/redglass/redglass/engine/lua/stdlib"
)

const rounds = 3000

// compile returns a function that runs the code on some strings, and gives its result or error as text.
// It fails the test on a Go panic, and on a run that needs a limit to end it.
func compile(t *testing.T, code string) func(args ...string) (text string, ok bool) {
	vm := lua.New()
	vm.Limits = lua.Limits{Steps: 1_000_000, Memory: 8 << 20}
	var function *lua.Function
	if failure := vm.Run(func(c lua.Call) {
		var err error
		c.Globals = stdlib.Open(c, 0)
		if function, err = c.Compile(code, "=test", c.Globals); err != nil {
			t.Fatal(err)
		}
	}); failure != nil {
		t.Fatal(failure.Value)
	}
	return func(args ...string) (text string, ok bool) {
		failure := vm.Run(func(c lua.Call) {
			var values []lua.Value
			for _, arg := range args {
				values = append(values, lua.String(arg))
			}
			text, _ = lua.ToString(c.Invoke(function, values...))
		})
		if failure == nil {
			return text, true
		}
		if text = failure.Value.String(); failure.Fatal || strings.Contains(text, "internal error") {
			t.Fatalf("%q: %s", args, text)
		}
		return text, false
	}
}

func seeded() *rand.Rand { return rand.New(rand.NewPCG(7, 2)) }

func jumble(r *rand.Rand, most int, pieces ...string) string {
	var text strings.Builder
	for range r.IntN(most + 1) {
		text.WriteString(pieces[r.IntN(len(pieces))])
	}
	return text.String()
}

func TestPatternsAgreeWithRegexp(t *testing.T) {
	find := compile(t, "return table.concat({string.find(...)},' ')")
	classes := [][2]string{{"a", "a"}, {"b", "b"}, {".", "."}, {"%d", `\d`}, {"%A", "[^a-z]"}, {"[^a1]", "[^a1]"}, {"%.", `\.`}}
	repeats := [][2]string{{"", ""}, {"*", "*"}, {"+", "+"}, {"?", "?"}, {"-", "*?"}}
	for r, i := seeded(), 0; i < rounds; i++ {
		pattern := jumble(r, 1, "^")
		expression := pattern
		for range r.IntN(5) {
			class, repeat := classes[r.IntN(len(classes))], repeats[r.IntN(len(repeats))]
			ours, theirs := class[0]+repeat[0], class[1]+repeat[1]
			if r.IntN(2) == 0 {
				ours, theirs = "("+ours+")", "("+theirs+")"
			}
			pattern, expression = pattern+ours, expression+theirs
		}
		end, subject := jumble(r, 1, "$"), jumble(r, 10, "a", "a", "b", "1", ".")
		var want []string
		if compiled := regexp.MustCompile(expression + end); compiled.MatchString(subject) {
			span := compiled.FindStringIndex(subject)
			want = append([]string{strconv.Itoa(span[0] + 1), strconv.Itoa(span[1])}, compiled.FindStringSubmatch(subject)[1:]...)
		}
		if got, _ := find(subject, pattern+end); got != strings.Join(want, " ") {
			t.Fatalf("%q in %q: got %q, want %q", pattern+end, subject, got, want)
		}
	}
}

func randomValue(r *rand.Rand, depth int) any {
	switch kind := r.IntN(5); {
	case kind == 0:
		return jumble(r, 40, "a", "é", "😀", "\"", "\\", "/", "\n", "\x00", "\x7f", "<")
	case kind == 1:
		return r.IntN(2) == 0
	case kind == 2 || depth == 0:
		return float64((r.Int64()-1<<62)>>(24+r.IntN(40))) / float64(1+r.IntN(2))
	case kind == 3:
		list := make([]any, 1+r.IntN(18))
		for i := range list {
			list[i] = randomValue(r, depth-1)
		}
		return list
	}
	object := map[string]any{}
	for range r.IntN(18) {
		object[jumble(r, 3, "k", "é", "\t")] = randomValue(r, depth-1)
	}
	return object
}

func TestValuesSurviveJSONAndMessagePack(t *testing.T) {
	recode := compile(t, "return cjson.encode(cmsgpack.unpack(cmsgpack.pack(cjson.decode(...))))")
	for r, i := seeded(), 0; i < rounds/10; i++ {
		want := randomValue(r, 2)
		input, _ := json.Marshal(want)
		output, _ := recode(string(input))
		var got any
		if err := json.Unmarshal([]byte(output), &got); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%s became %s", input, output)
		}
	}
}

func TestMalformedInputIsAnOrdinaryError(t *testing.T) {
	for name, c := range map[string]struct{ code, pieces string }{
		"patterns": {"return (('a(b) 1'):gsub(...,'%1'))", "a . % %a %b %f %1 [ ] ^ $ - * ? ( ) ()"},
		"cjson":    {"cjson.decode(...)", `{ } [ ] : , " "a" \ \u d83d 1 - 0x . e null inf`},
		"cmsgpack": {"cmsgpack.unpack(...)", "\x00 \x01 \x81 \x92 \xa1 \xc0 \xc1 \xcb \xcf \xd1 \xd9 \xdb \xdc \xdd \xdf \xff"},
		"struct":   {"struct.unpack(...,struct.pack(...,1,2,3,4,5,6,7,8))", "! < > 0 3 99 b i I c s x d ?"},
		"format":   {"string.format(...,1,-2.5)", "% % - # 0 9 . d g s q x c"},
		"source":   {"assert(loadstring(...))", "x = 1 ( ) { } [ ] [[ ]] ' \\ , . .. : - -- function end\n if\n do\n return\n"},
	} {
		t.Run(name, func(t *testing.T) {
			run, accepted := compile(t, c.code), 0
			for r, i := seeded(), 0; i < rounds; i++ {
				if _, ok := run(jumble(r, 7, strings.Split(c.pieces, " ")...)); ok {
					accepted++
				}
			}
			if accepted == 0 || accepted == rounds {
				t.Errorf("%d of %d inputs were accepted", accepted, rounds)
			}
		})
	}
}

func TestTablesAgreeWithAMap(t *testing.T) {
	// Keys that are strings never go to the array, so a table of those is the model.
	check := compile(t, `
		math.randomseed(...)
		local t, model, size = {}, {}, math.random(300)
		for step = 1, 1500 do
			local key, value = math.random(size), math.random(2) == 1 and step or nil
			t[key], model['k' .. key] = value, value
			assert((#t == 0 or t[#t]) and not t[#t + 1], 'no border')
		end
		for key, value in pairs(t) do
			assert(model['k' .. key] == value, 'wrong value')
			t[key], model['k' .. key] = nil
		end
		assert(not next(model) and not next(t), 'a key was missed')`)
	for seed := range 40 {
		if text, ok := check(strconv.Itoa(seed)); !ok {
			t.Errorf("seed %d: %s", seed, text)
		}
	}
}
