package aof

import (
	"bytes"
	"errors"
	"io"
	"reflect"
	"strings"
	"testing"

	"github.com/redglass/redglass/engine/resp"
)

func log(commands ...string) (data []byte) {
	for _, command := range commands {
		data = resp.AppendCommand(data, strings.Fields(command)...)
	}
	return data
}

func readAll(data []byte) (commands []string, failure *Error) {
	for r := NewReader(data, 0); ; {
		args, err := r.Next()
		if errors.Is(err, io.EOF) || errors.As(err, &failure) {
			return commands, failure
		}
		commands = append(commands, string(bytes.Join(args, []byte(" "))))
	}
}

func TestALogCutAnywhereGivesWholeTransactions(t *testing.T) {
	units := [][]string{{"SELECT 0"}, {"MULTI", "SET a 1", "INCR counter", "exec"}, {"DEL a"}, {"multi", "SET exec 2", "EXEC"}}
	var data []byte
	var whole []string
	for _, unit := range units {
		start := len(data)
		data = append(data, log(unit...)...)
		for cut := start; cut < len(data); cut++ {
			got, err := readAll(data[:cut])
			if !reflect.DeepEqual(got, whole) || (err == nil) != (cut == start) || err != nil && (!err.Torn || err.Offset != start) {
				t.Fatalf("cut at %d: read %q and %+v, want %q torn at %d", cut, got, err, whole, start)
			}
		}
		whole = append(whole, unit...)
	}
	if got, err := readAll(append([]byte("#TS:1\r\n"), data...)); err != nil || !reflect.DeepEqual(got, whole) {
		t.Fatalf("read %q and %v", got, err)
	}
}

func TestDamageIsNotTakenForATornEnd(t *testing.T) {
	for tail, want := range map[string]string{
		"SET a 1\r\n":              `expected '*' but found 'S' at offset 14`,
		"*1\r\n:1\r\n":             `expected '$' but found ':' at offset 18`,
		"*1\r\n$-1\r\n":            `expected a length but found '-' at offset 19`,
		"*1\r\n$1\r\nab\r\n":       `expected '\r' but found 'b' at offset 23`,
		"*0\r\n":                   `a command has no name at offset 18`,
		"*99999999999999999999":    `expected '\r' but found '9' at offset 25`,
		string(log("MULTI")) + "!": `expected '*' but found '!' at offset 29`,
	} {
		if _, err := readAll(append(log("PING"), tail...)); err == nil || err.Torn || err.Error() != want {
			t.Errorf("%q: got %+v, want %s", tail, err, want)
		}
	}
}

func TestManifestRoundTrip(t *testing.T) {
	const text = "file \"my log.2.base.rdb\" seq 2 type b\nfile old seq 1 type h\nfile a.3.incr.aof seq 3 type i\n"
	m, err := ParseManifest([]byte("# comment\r\n" + strings.Replace(text, "type i", "type i startoffset 7\r", 1)))
	if err != nil || string(m.Bytes()) != text {
		t.Fatalf("got %q and %v", m.Bytes(), err)
	}
	if base, next := m.NextBase("a", false), m.NextIncrement("a"); base.Name != "a.3.base.aof" || next.Name != "a.4.incr.aof" {
		t.Errorf("the next parts are %v and %v", base, next)
	}
}

func TestBadManifests(t *testing.T) {
	for text, want := range map[string]string{
		"":                       "the manifest lists no files",
		"file a seq":             "expected pairs of a name and a value on line 1",
		"file a seq x type i":    "expected a file name and a sequence number on line 1",
		"file ../a seq 1 type i": `"../a" is a path, not a file name on line 1`,
		"file a seq 1 type x":    `unknown file type "x" on line 1`,
		"file a seq 1 type b\nfile b seq 2 type b": "found a second base file on line 2",
		"file a seq 2 type i\nfile b seq 2 type i": "the sequence numbers do not rise on line 2",
		"file a seq 1 type i\nfile a seq 1 type h": `"a" is listed twice on line 2`,
	} {
		if _, err := ParseManifest([]byte(text)); err == nil || err.Error() != want {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}
