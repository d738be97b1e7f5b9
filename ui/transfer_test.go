package ui

import (
	"strings"
	"testing"
)

func exported(t *testing.T, commands string) string {
	b := visitEmpty(t)
	b.Run(commands)
	b.Click("store.export")
	return b.LastEffect("download").Field(1)
}

func TestImportAsksAndThenMergesOrReplaces(t *testing.T) {
	const log = "*3\r\n$3\r\nSET\r\n$4\r\nboth\r\n$6\r\ntheirs\r\n"
	for name, files := range map[string][]string{
		"an export":   {"dump.rdb", exported(t, "SET both theirs")},
		"an AOF":      {"appendonly.aof", log},
		"a folder":    {"x.1.incr.aof", log, ".DS_Store", "", "x.manifest", "file x.1.incr.aof seq 1 type i\n"},
		"commands":    {"seed.txt", "\ufeff# seed\r\nredis> SET both theirs\r\nOK\r\n"},
		"two of them": {"2.txt", "APPEND both irs", "1.txt", "SET both the"},
	} {
		for choice, want := range map[string]string{
			"page.cancel":   "1) \"mine\"\n2) \"mine\"",
			"store.merge":   "1) \"mine\"\n2) \"theirs\"",
			"store.replace": "1) (nil)\n2) \"theirs\"",
		} {
			t.Run(name+" "+choice, func(t *testing.T) {
				b := visitEmpty(t)
				b.Run("MSET only mine both mine")
				b.Pick("store.import", files...)
				b.Expect("holds 1 key. You have 2 now.")
				if b.Click(choice); choice != "page.cancel" {
					b.Expect("Imported 1 key.")
				}
				b.reload().expectReply("MGET only both", want)
			})
		}
	}
}

func TestABadFileChangesNothingAndSaysWhere(t *testing.T) {
	dump := exported(t, "SET k "+strings.Repeat("abcdefg", 3))
	for _, c := range []struct{ name, content, want string }{
		{"dump.rdb", dump[:len(dump)-15], "offset"},
		{"dump.rdb", "", "dump.rdb: found neither"},
		{"a.aof", "*1\r\n$4\r\nPING\r\nrubbish\r\n", "offset 14"},
		{"a.txt", "SET k 1\n\nLPUSH k 1", "a.txt, line 3: WRONGTYPE"},
		{"a.txt", "SET k 1\nSTE k 1", "a.txt, line 2: ERR unknown command 'STE'"},
		{"a.txt", "SET k “1”", "a.txt, line 1: Not run: “ is a curly quote"},
		{"a.txt", "BLPOP q 0", "a.txt, line 1: this command would wait"},
		{"a.txt", "PING\nMULTI\nSET k 1", "a.txt, line 2: this MULTI has no EXEC"},
		{"a.txt", "\n# nothing\n", "a.txt has no commands"},
	} {
		b := visitEmpty(t)
		b.Run("SET k mine")
		b.Pick("drop", c.name, c.content)
		b.Expect("Nothing was imported.")
		b.Expect(c.want)
		b.expectReply("GET k", `"mine"`)
	}
}

func TestAnImportThatDoesNotFitIsNotCalledSaved(t *testing.T) {
	b := visitEmpty(t)
	b.Run("SET k mine")
	b.Pick("drop", "a.txt", "SET k theirs")
	b.full = true
	b.Click("store.replace")
	b.Expect("in memory but not saved")
	b.expectHeader("Not saved: storage is full")
	b.reload().expectReply("GET k", `"mine"`)
}

func TestExportNamesWhatRedisCannotLoad(t *testing.T) {
	b := visitEmpty(t)
	b.Run("SET plain v\nHSET timed f v\nHEXPIRE timed 1000 FIELDS 1 f")
	for choice, hasTimed := range map[string]bool{"store.export-all": true, "store.export-portable": false} {
		b.Click("store.export")
		b.Expect("timed in db 0")
		b.Click(choice)
		if file := b.LastEffect("download")[1]; !strings.Contains(file, "plain") || strings.Contains(file, "timed") != hasTimed {
			t.Errorf("%s gave %q", choice, file)
		}
	}
}
