package ui

import (
	"archive/tar"
	"io"
	"maps"
	"strings"
	"testing"

	"github.com/redglass/redglass/persist/disk"
	"github.com/redglass/redglass/ui/page"
)

const saved = "Saved in this browser"

func TestSamplesComeOnce(t *testing.T) {
	b := visit(t)
	b.expectReply("HGET sample:user name", `"Alice"`)
	b.Run("FLUSHALL")
	b.reload().expectReply("DBSIZE", "(integer) 0")
}

func TestAReplyWaitsForItsCommit(t *testing.T) {
	for _, command := range []string{"SET k v", "CONFIG SET maxmemory 1gb", "DEBUG POPULATE 10", "CONFIG SET appendonly no", "ACL SETUSER ana"} {
		b := visitEmpty(t)
		b.stalled = true
		b.expectReply(command, "")
		b.stalled = false
		b.Send()
		if got := b.Last("data-reply"); got != "OK" {
			t.Errorf("%s: got %q after the commit", command, got)
		}
	}
}

func TestFullStorageShowsAtOnceAndRecovers(t *testing.T) {
	b := visitEmpty(t)
	b.Run("SET before 1")
	b.full = true
	b.expectReply("SET during 1", "(error) MISCONF Errors writing to the AOF file: No space left in the browser's storage")
	b.expectHeader("Not saved: storage is full")
	b.expectReply("GET before", `"1"`)
	b.full = false
	b.Wait(1500)
	b.expectHeader(saved)
	b.expectReply("SET after 1", "OK")
	b.reload().expectReply("EXISTS before after", "(integer) 2")
}

func TestSettingsSurviveUntilTheyAreReset(t *testing.T) {
	b := visitEmpty(t)
	b.Run("SET k v\nCONFIG SET appendfsync no requirepass 'a \"b' hash-max-listpack-entries 4")
	b = b.reload()
	b.expectHeader("appendfsync no: a power cut can lose recent writes")
	b.expectReply("GET k", "(error) NOAUTH Authentication required.")
	b.expectReply("AUTH 'a \"b'\nCONFIG GET hash-max-listpack-entries", "1) \"hash-max-listpack-entries\"\n2) \"4\"")
	b = b.reload()
	b.Click("store.reset")
	b.expectHeader(saved)
	b.reload().expectReply("GET k", `"v"`)
}

func TestUsersSurviveUntilTheyAreReset(t *testing.T) {
	b := visitEmpty(t)
	b.Run("MULTI\nSET a:1 v\nSET b:1 v\nEXEC\nACL SETUSER gone\nACL SETUSER ana on >secret ~a:* +get (~b:* +strlen)")
	b.Run("ACL DELUSER gone\nACL SETUSER default off -@all")
	b = b.reload()
	b.expectReply("AUTH ana secret\nGET a:1", `"v"`)
	b.expectReply("STRLEN b:1", "(integer) 1")
	b.expectReply("GET b:1", "(error) NOPERM No permissions to access a key")
	b = b.reload()
	b.expectReply("GET a:1", "(error) NOAUTH Authentication required.")
	b.Click("storage")
	b.Expect("user ana")
	b.Click("reset-in-dialog")
	b.expectReply("DBSIZE", "(integer) 2")
	b = b.reload()
	if b.expectReply("ACL USERS", `1) "default"`); strings.Contains(b.Text(), "Reset settings") {
		t.Error("the default user counts as changed")
	}
}

func TestAPasswordThatACLTookAwayStaysAway(t *testing.T) {
	b := visitEmpty(t)
	b.Run("CONFIG SET requirepass secret\nACL SETUSER default nopass")
	b.reload().expectReply("PING", "PONG")
}

func TestTurningTheAOFOffAndOnLosesOnlyWhatTheHeaderSaid(t *testing.T) {
	b := visitEmpty(t)
	b.Run("SET a 1\nCONFIG SET appendonly no")
	b.expectHeader("AOF is off: new writes are not saved")
	b.Run("SET lost 1")
	b.expectHeader("AOF is off: 1 change is not saved")
	b = b.reload()
	b.expectReply("KEYS *", `1) "a"`)
	b.Run("SET b 1\nSAVE")
	b.expectHeader("AOF is off: new writes are not saved")
	b = b.reload()
	b.Run("SET c 1\nCONFIG SET appendonly yes")
	b.expectHeader(saved)
	b.reload().expectReply("EXISTS a b c", "(integer) 3")
}

func TestASettingThatIsGoneCostsNoData(t *testing.T) {
	b := visitEmpty(t)
	b.Run("SET k v")
	b.files.Put("changed.conf", []byte("no-such-setting 1\n"))
	b = b.reload()
	b.Expect("saved settings could not be used")
	b.expectReply("GET k", `"v"`)
}

func TestTheLogCompactsItself(t *testing.T) {
	b := visitEmpty(t)
	b.Run("3000 SET k " + strings.Repeat("v", 1000))
	b.Wait(1000)
	if used := b.files.Used(); used > 600_000 {
		t.Errorf("3 MB of writes to one key left %d bytes of files", used)
	}
	b.reload().expectReply("STRLEN k", "(integer) 1000")
}

func TestShutdownRestartsFromTheFiles(t *testing.T) {
	b := visitEmpty(t)
	b.Run("SET k v\nSHUTDOWN")
	b.Expect("started again from its files")
	b.expectReply("GET k", `"v"`)
}

func TestAScratchWorldRestartsFromItsFilesToo(t *testing.T) {
	for _, enter := range []string{"demo.listpack", "rewind.branch"} {
		b := visitEmpty(t)
		b.Run("SET mine 1")
		b.Click(enter)
		b.expectReply("SET k v\nSHUTDOWN SAVE\nGET k", `"v"`)
		b.Expect("started again from its files")
		b.Click("rewind.branch")
		b.expectReply("GET k", `"v"`)
		b.Click("demo.leave")
		b.expectReply("EXISTS k", "(integer) 0")
	}
}

func TestAScriptThatHitsItsLimitLeavesNoWrites(t *testing.T) {
	b := visitEmpty(t)
	b.Run("SELECT 2\nSET k before\nCONFIG SET lua-instruction-limit 10000")
	b.expectReply(`EVAL "redis.call('SET', 'k', 'during') while true do end" 0`+"\nGET k", `"before"`)
	b.Expect("lua-instruction-limit")
	b.reload().expectReply("SELECT 2\nGET k", `"before"`)
}

func TestHandingOverTheStore(t *testing.T) {
	b := visitEmpty(t)
	b.Run("CONFIG SET appendonly no\nSET k v")
	b.Send(page.Message{"store", "leaving"})
	b.Send(page.Message{"store", "elsewhere"})
	b.expectReply("SET k other", "(error) ERR the data is open in another tab")
	b.Click("store.take-over")
	if b.LastEffect("take-over") == nil {
		t.Error("the host was not asked to take over")
	}
	b.Send(page.Message{"store", "open"})
	b.expectReply("GET k", `"v"`)
}

func TestDeniedStorageRefusesWritesAndOffersAScratchWorld(t *testing.T) {
	b := launch(t, nil, "denied", "no way")
	b.expectHeader("Not saved: storage is denied")
	b.expectReply("PING", "PONG")
	b.expectReply("SET k v", "(error) MISCONF Errors writing to the AOF file: no way")
	b.Click("store.scratch")
	b.expectReply("SET k v", "OK")
	b.expectHeader("Scratch world: not saved")
}

func TestADamagedStoreIsKeptAndCanBeDownloaded(t *testing.T) {
	files := new(disk.Simulated)
	files.Put("appendonlydir/appendonly.aof.manifest", []byte("nonsense\n"))
	b := launch(t, files, "open")
	b.Expect("did not open")
	b.Run("SET k v")
	b.Wait(2000)
	if files.Used() != int64(len("nonsense\n")) {
		t.Errorf("the files were touched: %q", files.Names())
	}

	b.Click("store.salvage")
	const directory = "redglass files 1\n1 \"dir/a.aof\""
	b.Send(page.Message{"answer", b.LastEffect("store-salvage")[0], "", "0,0", directory, "1,0", "ab", "1,2", "cd", "1,9", "far"})
	got := map[string]string{}
	archive := tar.NewReader(strings.NewReader(b.LastEffect("download")[1]))
	for header, err := archive.Next(); err == nil; header, err = archive.Next() {
		content, _ := io.ReadAll(archive)
		got[header.Name] = string(content)
	}
	if want := map[string]string{"records/0-0%2C0": directory, "dir/a.aof": "abcd", "records/3-1%2C9": "far"}; !maps.Equal(got, want) {
		t.Errorf("downloaded %q", got)
	}

	if b.Click("store.erase"); b.LastEffect("store-erase") != nil {
		t.Error("the store was erased without asking")
	}
	if b.Click("store.erase-confirm"); b.LastEffect("store-erase") == nil {
		t.Error("the store was not erased")
	}
}
