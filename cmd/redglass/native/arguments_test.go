package native

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

func TestParseArguments(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		"main.conf":    "\ufeff# a comment\r\n\r\n  PORT 7000\r\nrequirepass \"two words\"\r\nsave 60 1\r\ninclude extra*.conf\r\n",
		"extra-1.conf": "save 300 10",
		"loop.conf":    "include loop.conf",
		"broken.conf":  "port 1\nrequirepass \"open",
	} {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct{ args, want string }{
		{"--port|1|--bind|127.0.0.1|::1", "[{port 1} {bind 127.0.0.1 ::1}]"},
		{"--port 1|--requirepass|--secret", "[{port 1} {requirepass --secret}]"},
		{"--save|1 2|--save|--save|3|4", "[{save 1 2} {save } {save 3 4}]"},
		{"--sentinel|--port|1", "[{sentinel } {port 1}]"},
		{"main.conf|--port|1", "[{port 7000} {requirepass two words} {save 60 1} {save 60 1 300 10} {port 1}]"},
		{"-|--port|1", "[{hz 20} {port 1}]"},
		{"--port", "--port needs a value"},
		{"main.conf|stray", `expected a setting such as --port, not "stray"`},
		{"missing.conf", "no such file or directory"},
		{"broken.conf", "broken.conf: line 2: unbalanced quotes"},
		{"loop.conf", "includes nest more than 16 deep"},
	} {
		conf, err := parseArguments(strings.Split(c.args, "|"), strings.NewReader("hz 20\n"))
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(conf.pairs)
		}
		if !strings.HasSuffix(got, c.want) {
			t.Errorf("%s: got %s, want %s", c.args, got, c.want)
		}
	}
}
