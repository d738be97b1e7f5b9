package persist_test

import (
	"errors"
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/redglass/redglass/engine"
	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/persist"
	"github.com/redglass/redglass/persist/disk"
)

const greeter = "#!lua name=greeter\nredis.register_function('greet', function() return 'hello' end)"

func readFile(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// recorded returns the files that testdata/record.sh had a real server write.
func recorded(t testing.TB, server string) (files []persist.File) {
	t.Helper()
	folder := "testdata/" + server
	err := fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files = append(files, persist.File{Name: name, Data: readFile(t, folder+"/"+name)})
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func diskWith(files ...persist.File) *disk.Simulated {
	d := new(disk.Simulated)
	for _, file := range files {
		d.Put(file.Name, file.Data)
	}
	return d
}

func (n *node) runFile(name string) {
	n.t.Helper()
	for line := range strings.Lines(string(readFile(n.t, "testdata/"+name))) {
		args, _ := resp.SplitArgs([]byte(line))
		n.client.Feed(resp.AppendCommand(nil, args...))
		if err := n.client.Next().Err(); err != nil {
			n.t.Fatalf("%s: %v", line, err)
		}
	}
}

// fill does what record.sh does.
func (n *node) fill(isRedis6 bool) {
	n.t.Helper()
	for _, db := range []string{"3", "0"} {
		n.do("SELECT " + db)
		if n.runFile("dataset.txt"); isRedis6 {
			n.do("HSET session token abc user 7 theme dark", "HSET cache kept 1 other 2 page "+strings.Repeat("long", 20))
		} else {
			n.runFile("field-ttls.txt")
		}
	}
	if !isRedis6 {
		n.client.Do("FUNCTION", "LOAD", greeter)
	}
}

// describe returns the digest, and then what that leaves out.
func (n *node) describe() string {
	n.t.Helper()
	facts := []string{n.digest(), show(n.client.Do("FUNCTION", "LIST", "WITHCODE"))}
	for _, db := range []string{"3", "0"} {
		n.do("SELECT " + db)
		for _, command := range []string{
			"PEXPIRETIME timed", "PEXPIRETIME wide", "HPEXPIRETIME session FIELDS 3 token user theme",
			"HPEXPIRETIME cache FIELDS 3 page kept other", "XPENDING stream readers", "XPENDING bare readers",
			"OBJECT ENCODING integers", "OBJECT ENCODING scores", "OBJECT ENCODING skiplist", "OBJECT ENCODING hash",
		} {
			facts = append(facts, show(n.client.Do(strings.Fields(command)...)))
		}
	}
	return strings.Join(facts, "\n")
}

func TestFilesOfRealServersLoad(t *testing.T) {
	for _, server := range []string{"redis-6.2", "redis-7.2", "redis-7.4", "redis-8.8", "valkey-9.1"} {
		model := start(t, new(disk.Simulated))
		if model.fill(server < "redis-7.4"); server == "redis-7.2" {
			model.client.Do("FUNCTION", "LOAD", greeter)
		}
		for _, appendOnly := range []string{"no", "yes"} {
			t.Run(server+" appendonly "+appendOnly, func(t *testing.T) {
				n := start(t, diskWith(recorded(t, server)...), "appendonly", appendOnly)
				if got, want := n.describe(), model.describe(); got != want || n.Stats.ErrorsByCode["ERR"] > 0 {
					t.Errorf("loaded\n%s\nwant\n%s\nwith errors %v", got, want, n.Stats.ErrorsByCode)
				}
			})
		}
	}
}

func TestEveryTypeSurvivesEveryFormat(t *testing.T) {
	for name, c := range map[string]struct{ settings, commands []string }{
		"log":           {[]string{"appendonly", "yes"}, nil},
		"RDB base":      {[]string{"appendonly", "yes"}, []string{"BGREWRITEAOF"}},
		"plain base":    {[]string{"appendonly", "yes", "aof-use-rdb-preamble", "no", "aof-timestamp-enabled", "yes"}, []string{"BGREWRITEAOF"}},
		"SAVE":          {[]string{"rdbcompression", "no", "rdbchecksum", "no"}, []string{"SAVE"}},
		"BGSAVE":        {[]string{"list-compress-depth", "1", "list-max-listpack-size", "2"}, []string{"BGSAVE"}},
		"DEBUG RELOAD":  {[]string{"maxmemory-policy", "allkeys-lru"}, []string{"DEBUG RELOAD", "DEBUG RELOAD NOSAVE NOFLUSH MERGE"}},
		"DEBUG LOADAOF": {[]string{"appendonly", "yes"}, []string{"DEBUG LOADAOF"}},
	} {
		t.Run(name, func(t *testing.T) {
			d := new(disk.Simulated)
			n := start(t, d, c.settings...)
			n.fill(false)
			n.do("BF.RESERVE filter 0.01 2", "BF.MADD filter a b c d", "HPERSIST session FIELDS 2 token user")
			describe := func(n *node) string {
				return n.describe() + n.do("XINFO STREAM stream", "XINFO GROUPS stream") + n.do("BF.INFO filter")
			}
			want := describe(n)
			n.do(c.commands...)
			n.finishJobs()
			for _, n := range []*node{n, start(t, d.Crash(), c.settings...)} {
				if got := describe(n); got != want {
					t.Errorf("got\n%s\nwant\n%s", got, want)
				}
			}
		})
	}
}

func TestReloadWithoutAFlushNeedsMerge(t *testing.T) {
	const refusal = "ERR Error trying to load the RDB dump, check server logs."
	n := start(t, new(disk.Simulated))
	n.do("SET a saved", "SAVE", "MSET a later b later")
	n.expect("DEBUG RELOAD NOSAVE NOFLUSH", refusal)
	n.do("DEBUG RELOAD NOSAVE NOFLUSH MERGE")
	n.expect("MGET a b", "[saved later]")
	n.do("FLUSHALL")
	n.client.Do("FUNCTION", "LOAD", greeter)
	n.expect("DEBUG RELOAD NOFLUSH", refusal)
}

// TestPublicSamples loads the files in RDB_SAMPLES. Its digests.tsv lists each with what Redis 7.2.11 made of it.
func TestPublicSamples(t *testing.T) {
	folder := os.Getenv("RDB_SAMPLES")
	if folder == "" {
		t.Skip("set RDB_SAMPLES to a folder of RDB files with a digests.tsv")
	}
	for _, row := range strings.Split(strings.TrimSpace(string(readFile(t, folder+"/digests.tsv"))), "\n")[1:] {
		columns := strings.Split(row, "\t")
		name, digest := columns[0], columns[4]
		t.Run(name, func(t *testing.T) {
			d := diskWith(persist.File{Name: "dump.rdb", Data: readFile(t, folder+"/"+name)})
			if _, quoted, isModule := strings.Cut(row, "no matching module"); isModule {
				_, err := engine.New(optionsFor(d))
				if module := strings.Split(quoted, "'")[1]; err == nil || !strings.Contains(err.Error(), module) {
					t.Fatalf("got %v, want a refusal that names %s", errors.Unwrap(err), module)
				}
				return
			}
			n := start(t, d)
			loaded := n.digest()
			if loaded != digest && (digest != "-" || n.Space.Len() == 0) {
				t.Fatalf("the digest is %s, want %s", loaded, digest)
			}
			if n.do("SAVE"); start(t, d).digest() != loaded {
				t.Fatal("saving changed the data")
			}
		})
	}
}
