package cli

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func read(input string) (commands []string) {
	for c := range Read(input, manual().Has) {
		if c.Fault != NoFault {
			commands = append(commands, fmt.Sprintf("%d: fault %d %q", c.Line, c.Fault, c.Culprit))
		} else {
			commands = append(commands, fmt.Sprintf("%d: %q", c.Line, c.Args))
		}
	}
	return commands
}

func TestRead(t *testing.T) {
	for input, want := range map[string][]string{
		`SET k "a\tb\x41" 'it\'s'`:                       {`1: ["SET" "k" "a\tbA" "it's"]`},
		"\ufeffSET a 1\r\n\r\n  GET a\u00a0\rDEL a":      {`1: ["SET" "a" "1"]`, `3: ["GET" "a"]`, `4: ["DEL" "a"]`},
		"```redis\n# note\n// note\n-- note\nGET #\n```": {`5: ["GET" "#"]`},
		"127.0.0.1:6379> SET a 1\nOK\n127.0.0.1:6379[2](TX)> TYPE a\nset\n1) \"x\"\nGET a": {
			`1: ["SET" "a" "1"]`, `3: ["TYPE" "a"]`, `6: ["GET" "a"]`,
		},
		"redis> GET a\nredis 10.0.0.1:7000> GET b\n> GET c\nredis>": {`1: ["GET" "a"]`, `2: ["GET" "b"]`, `3: ["GET" "c"]`},
		"$ redis-cli -p 6380 --raw\n$ redis-cli GET a":              {`2: ["GET" "a"]`},
		"redis-cli -n 2 FLUSHDB":                                    {`1: ["redis-cli" "-n" "2" "FLUSHDB"]`},
		"XREADGROUP GROUP g c STREAMS s:1 >":                        {`1: ["XREADGROUP" "GROUP" "g" "c" "STREAMS" "s:1" ">"]`},
		"> EVAL \"\r\n-- hi\r\n\r\nreturn 1\" 0\r\nGET a":           {`1: ["EVAL" "\n-- hi\n\nreturn 1" "0"]`, `5: ["GET" "a"]`},
		"SET a \"open\nSET b \"x\"\nGET b":                          {`1: fault 1 '\x00'`, `2: ["SET" "b" "x"]`, `3: ["GET" "b"]`},
		"SET a O'Brien\nSET b dogs'":                                {`1: fault 1 '\x00'`, `2: fault 1 '\x00'`},
		"SET a “hi”\nSET\u3000a 1\nSET\u00a0a 1":                    {`1: fault 2 '“'`, `2: fault 3 '\u3000'`, `3: fault 4 '\u00a0'`},
		"SET a \"“你\u3000好”\"":                                      {`1: ["SET" "a" "“你\u3000好”"]`},
	} {
		if got := read(input); !slices.Equal(got, want) {
			t.Errorf("%q\n got %s\nwant %s", input, got, want)
		}
	}
}

func TestQuotedArgumentsReadBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pieces := rapid.SampledFrom([]string{"a", " ", `"`, "'", `\`, "\n", "\xff", "“", "\u3000", "好", ">", "#"})
		arg := strings.Join(rapid.SliceOfN(pieces, 0, 6).Draw(t, "pieces"), "")
		want := []string{fmt.Sprintf("1: %q", []string{"GET", arg})}
		if got := read("GET " + Quote([]byte(arg))); !slices.Equal(got, want) {
			t.Fatalf("got %s, want %s", got, want)
		}
	})
}

func TestHoldsSecret(t *testing.T) {
	for source, want := range map[string]bool{
		"auth pw": true, `CONFIG SET "requirepass" pw`: true, "HELLO 3 AUTH me pw": true, "ACL SETUSER me >pw": true,
		"HELLO 3": false, "CONFIG GET requirepass": false, "SET auth 1": false,
	} {
		if got := (Command{Source: source}).HoldsSecret(); got != want {
			t.Errorf("%s: got %v", source, got)
		}
	}
}

func TestAnUnknownCommandAmongPromptsIsNotDropped(t *testing.T) {
	var got []string
	for command := range Read("redis> TYPE s\nset\nJSON.SET a $ 1\nOK\n1) \"a b\"\nHSETT h f v\n", func(word string) bool { return word == "set" }) {
		got = append(got, string(command.Args[0]))
	}
	if !slices.Equal(got, []string{"TYPE", "JSON.SET", "HSETT"}) {
		t.Fatal(got)
	}
}
