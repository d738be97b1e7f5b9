package cli

import (
	"slices"
	"strings"
	"testing"

	"github.com/redglass/redglass/engine/resp"
)

func manual() Manual {
	return Manual{
		{Name: "BLPOP", Syntax: "key [key ...] timeout", Group: "list"},
		{Name: "CONFIG"},
		{Name: "CONFIG GET", Syntax: "parameter [parameter ...]"},
		{Name: "GET", Syntax: "key"},
		{Name: "GETEX", Syntax: "key"},
		{Name: "LINSERT", Syntax: "key <BEFORE|AFTER> pivot element", Group: "list"},
		{Name: "SET", Syntax: "key value [NX|XX] [GET] [EX seconds|PX milliseconds|KEEPTTL]"},
		{Name: "ZADD", Syntax: "key [NX|XX] [CH] score member [score member ...]"},
		{Name: "ZRANDMEMBER", Syntax: "key [count [WITHSCORES]]"},
	}
}

func TestHint(t *testing.T) {
	for line, want := range map[string]string{
		"ge":                  "",
		"get":                 " key",
		"get ":                "key",
		"get k":               "",
		`get "k `:             "",
		"config get a ":       "[parameter ...]",
		"SET k get ":          "[NX|XX] [GET] [EX seconds|PX milliseconds|KEEPTTL]",
		"SET k v px ":         "milliseconds [NX|XX] [GET]",
		"SET k v keepttl nx ": "[GET]",
		"SET k v nonsense ":   "",
		"ZADD k CH ":          "[NX|XX] score member [score member ...]",
		"ZADD k 1 ":           "member [score member ...]",
		"ZADD k 1 a 2 ":       "member [score member ...]",
		"BLPOP a b c ":        "[key ...] timeout",
		"BLPOP a 5 ":          "",
		"LINSERT k after ":    "pivot element",
		"ZRANDMEMBER k 3 ":    "[WITHSCORES]",
	} {
		if got := manual().Hint(line); got != want {
			t.Errorf("%q: got %q, want %q", line, got, want)
		}
	}
}

func TestComplete(t *testing.T) {
	keys := func(prefix string) []string { return []string{prefix + " one"} }
	for line, want := range map[string][]string{
		"ge":         {"get", "getex"},
		"CON":        {"CONFIG"},
		"CONFIG g":   {"CONFIG GET"},
		"SET k v k":  {"SET k v KEEPTTL"},
		"linsert k ": {"linsert k before", "linsert k after"},
		"GET My":     {`GET "My one"`},
		"help @":     {"help @list"},
		"SET k ":     nil,
	} {
		if got := manual().Complete(line, keys); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", line, got, want)
		}
	}
}

func TestPrintStopsAtItsLimit(t *testing.T) {
	long := resp.AppendCommand(nil, slices.Repeat([]string{"好"}, 100_000)...)
	printout := Print(nil, long, 100)
	if want := `     1) "\xe5\xa5\xbd"`; !printout.Cut || !strings.HasPrefix(printout.Text, want) || len(printout.Text) > 200 {
		t.Errorf("got %+v", printout)
	}
	if printout.Readable[0] != "好" {
		t.Errorf("readable: %q", printout.Readable)
	}
	if printout = Print(nil, resp.AppendBulk(nil, strings.Repeat("x", 1<<20)), 100); !printout.Cut || len(printout.Text) > 200 {
		t.Errorf("a long string printed as %d bytes", len(printout.Text))
	}
}
