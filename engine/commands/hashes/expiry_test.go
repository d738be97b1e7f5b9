package hashes_test

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/redglass/redglass/engine"
	"github.com/redglass/redglass/engine/object"
	"github.com/redglass/redglass/engine/server"
)

var start = time.Unix(1_700_000_000, 0)

func newNode(t rapid.TB, now time.Time) (*engine.Node, *engine.Session) {
	n, err := engine.New(engine.Options{Now: now})
	if err != nil {
		t.Fatal(err)
	}
	return n, n.Session()
}

// contents lists every stored field with its deadline and its key's, whether or not it has passed.
func contents(n *engine.Node) (fields []string) {
	db := n.Space.DBs[0]
	for e := range db.Keys.All() {
		keyDeadline, _ := db.PeekDeadline(e)
		e.Value.Hash().All(func(f object.Field) bool {
			fields = append(fields, fmt.Sprint(e.Key, keyDeadline, f))
			return true
		})
	}
	slices.Sort(fields)
	return fields
}

func TestEffectsReplayToTheSameDataMuchLater(t *testing.T) {
	command := rapid.StringMatching(`(HSET [hg] [abc] 1|HSETNX [hg] [abc] 2|HINCRBY [hg] [abc] 3|HINCRBYFLOAT [hg] [abc] 0\.5|` +
		`HDEL [hg] [abc]|HGET [hg] [abc]|HRANDFIELD [hg]|RENAME h g|COPY g h REPLACE|EXPIRE h 1000|` +
		`HPEXPIRE [hg] [0-9]0? (NX |GT |LT )?FIELDS 2 [abc] [abc]|(HPERSIST|HGETDEL) [hg] FIELDS 1 [abc]|` +
		`HGETEX [hg] (PX [0-9]|PERSIST) FIELDS 1 [abc]|HSETEX [hg] (FNX |FXX )?(PX [0-9]0? |KEEPTTL )?FIELDS 2 [abc] 4 [abc] 5)`)
	rapid.Check(t, func(t *rapid.T) {
		now := start
		master, session := newNode(t, now)
		replica, _ := newNode(t, now.Add(time.Hour))
		replica.IsReplica = true
		link := replica.Session()
		link.Role = server.Master
		master.Follow(server.ToAOF, func(_ int, command []byte) { link.Feed(bytes.Clone(command)) })
		session.Do("CONFIG", "SET", "hash-max-listpack-entries", rapid.SampledFrom([]string{"1", "512"}).Draw(t, "entries"))
		for range 60 {
			now = now.Add(time.Duration(rapid.IntRange(0, 12).Draw(t, "millis")) * time.Millisecond)
			master.Advance(now)
			session.Do(strings.Fields(command.Draw(t, "command"))...)
			if got, want := contents(replica), contents(master); !slices.Equal(got, want) {
				t.Fatalf("the replica has %q, want %q", got, want)
			}
			if err := master.Space.Check(); err != nil {
				t.Fatal(err)
			}
		}
		master.Advance(now.Add(time.Second))
		if left := master.Space.DBs[0].TimedHashes.Len(); left > 0 {
			t.Fatalf("%d hashes still have deadlines", left)
		}
	})
}

func TestAReplicaHidesExpiredFieldsAndKeepsThem(t *testing.T) {
	n, session := newNode(t, start)
	session.Do("HSET", "h", "kept", "1")
	session.Do("HSETEX", "h", "PX", "5", "FIELDS", "1", "gone", "2")
	session.Do("REPLICAOF", "master", "6379")
	n.Advance(start.Add(time.Second))
	for _, command := range []string{"HGET h gone", "HGETALL h", "HVALS h", "HSCAN h 0", "HRANDFIELD h -20 WITHVALUES", "HRANDFIELD h 2"} {
		session.Feed([]byte(command + "\r\n"))
		n.Drain()
		if reply := string(session.Unsent()); strings.Contains(reply, "gone") || strings.Contains(reply, "\n2\r") || reply[0] == '-' {
			t.Errorf("%s gave %q", command, reply)
		}
		session.Sent(len(session.Unsent()))
	}
	if stored := contents(n); len(stored) != 2 {
		t.Errorf("the replica now stores %q", stored)
	}
}

func TestNoWriteRevivesAnExpiredField(t *testing.T) {
	for command, want := range map[string]string{
		"HEXPIRE h 100 FIELDS 1 a":        "[]",
		"HPERSIST h FIELDS 1 a":           "[]",
		"HINCRBY h a 1":                   "[h 0 {a 1 0}]",
		"HSETEX h KEEPTTL FIELDS 1 a new": "[h 0 {a new 0}]",
	} {
		n, session := newNode(t, start)
		n.Expiry.Off = true
		session.Do("HSETEX", "h", "PX", "5", "FIELDS", "1", "a", "7")
		n.Advance(start.Add(time.Second))
		if session.Do(strings.Fields(command)...); fmt.Sprint(contents(n)) != want {
			t.Errorf("%s left %q, want %s", command, contents(n), want)
		}
	}
}

func TestActiveExpiryWorksInBoundedSteps(t *testing.T) {
	const fields = 15000
	n, session := newNode(t, start)
	command := []string{"HSETEX", "h", "PX", "5", "FIELDS", strconv.Itoa(fields)}
	for i := range fields {
		command = append(command, strconv.Itoa(i), "v")
	}
	session.Do(command...)
	if n.Advance(start.Add(time.Second)); n.Stats.ExpiredFields == 0 || n.Stats.ExpiredFields == fields {
		t.Fatalf("one cron expired %d of %d fields", n.Stats.ExpiredFields, fields)
	}
	if n.Advance(start.Add(2 * time.Second)); n.Space.Len() != 0 {
		t.Fatal("the key outlived its fields")
	}
}
