package ui

import (
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/redglass/redglass/persist/disk"
	"github.com/redglass/redglass/ui/page"
	"github.com/redglass/redglass/ui/page/pagetest"
	"github.com/redglass/redglass/ui/share"
	"github.com/redglass/redglass/ui/workbench"
	"github.com/redglass/redglass/visualize"
)

var pictureMarkup = regexp.MustCompile(`(?s)<svg [^>]*class="frame".*?</svg>`)

// picture is the frame on the stage, with its caption.
func (b *browser) picture() string {
	b.t.Helper()
	markup := pictureMarkup.FindString(b.HTML())
	if markup == "" {
		b.t.Fatalf("the stage is empty:\n%s", b.Text())
	}
	return markup + b.Last("data-caption")
}

// rewindTo puts the last step of a command on the stage, stepping back from the present.
func (b *browser) rewindTo(command string) {
	b.t.Helper()
	b.Event("input", "stage-timeline", "9999")
	for range 200 {
		if b.Last("selected") == command {
			return
		}
		b.Click("stage-back")
	}
	b.t.Fatalf("%s is not on the timeline", command)
}

func (b *browser) copyLink() string {
	b.Click("share.copy")
	return b.LastEffect("copy")[0]
}

// follow opens a link a day later, in a browser with another random source and no storage.
func follow(t *testing.T, link string) *browser {
	b := &browser{t: t}
	b.Tab = pagetest.New(t, New(Host{Random: func(seed []byte) { copy(seed, "elsewhere") }}).Turn)
	b.Now += 86_400_000
	b.Send(page.Message{"address", link}, page.Message{"start", "en-US"})
	return b
}

func (b *browser) openedStore() bool {
	return slices.ContainsFunc(b.Effects, func(m page.Message) bool { return m[0] == "store-open" })
}

func TestABranchOfTheStoredWorldIsExact(t *testing.T) {
	b := visit(t)
	b.Run("DEBUG POPULATE 300\nSADD s a b c d e f g h")
	b = b.reload()
	b.Run("SET brief 1 PX 250\nBGREWRITEAOF\nSPOP s 2")
	b.Wait(1234)
	b.Run("ZADD sample:board 56 me")
	want := b.picture()
	popped := b.Run("SPOP s 3")
	b.Run("FLUSHALL")

	b.rewindTo("ZADD sample:board 56 me")
	b.Click("rewind.branch")
	b.Expect("just after ZADD sample:board 56 me.Back")
	b.expectHeader("Scratch world: not saved")
	if b.Click("stage-first"); b.picture() != want {
		t.Error("the branch drew another picture")
	}
	b.expectReply("SPOP s 3", popped)
	b.expectReply("SET mine 1", "OK")

	b.Click("demo.leave")
	b.expectReply("DBSIZE", "(integer) 0")
	b.reload().expectReply("DBSIZE", "(integer) 0")
}

func TestABranchInsideACommandComesBeforeIt(t *testing.T) {
	b := visit(t)
	b.Run(`ZADD sample:board 56 "it is"`)
	b.Click("rewind.branch")
	b.Expect("just before")
	if line := b.LastEffect("fill")[1]; line != `ZADD sample:board 56 "it is"` {
		t.Errorf("the prompt holds %s", line)
	}
	b.expectReply(`ZSCORE sample:board "it is"`, "(nil)")
	b.Run("SET first 1")
	b.rewindTo("SET first 1")
	b.Click("rewind.branch")
	b.Run("DEL first")
	b.Click("rewind.back")
	b.expectReply("GET first", `"1"`)
}

func TestPastTheCapABranchStartsFromASnapshot(t *testing.T) {
	b := visitEmpty(t)
	b.Run("CONFIG SET hash-max-listpack-entries 0\nSELECT 3\nHSET h old 1")
	b.Run("EXISTS " + strings.Repeat("x", workbench.MaxBytes))
	b.Run("HSET h new 2")
	b.Run("DEL h")
	b.rewindTo("HSET h new 2")
	b.Click("rewind.branch")
	b.Expect("It starts from a snapshot")
	b.expectReply("HLEN h", "(integer) 2")
	b.expectReply("OBJECT ENCODING h", `"hashtable"`)

	b.Click("demo.leave")
	b.rewindTo("HSET h old 1")
	b.Click("rewind.branch")
	b.Expect("no longer reaches back")
	b.Click("rewind.from-present")
	b.expectReply("EXISTS h", "(integer) 0")
}

func TestTimeOnlyChangesInACopy(t *testing.T) {
	b := visitEmpty(t)
	b.Run("SET token 1 EX 100\nSET day 1 EX 86400")
	b.Click("clock.hour")
	b.Click("page.cancel")
	b.expectReply("TTL token", "(integer) 100")

	b.Click("clock.minute")
	b.Click("clock.copy")
	b.expectReply("TTL token", "(integer) 40")
	b.Click("clock-toggle")
	b.Wait(5000)
	b.expectReply("TTL token", "(integer) 40")
	b.Click("clock-speed")
	b.Wait(1000)
	b.expectReply("TTL token", "(integer) 30")
	b.Click("clock.hour")
	b.expectReply("DBSIZE", "(integer) 1")

	b.Click("demo.leave")
	b.expectReply("TTL token", "(integer) 94")
	b.reload().expectReply("TTL token", "(integer) 100") // its clock starts over
}

func TestALinkShowsTheSamePictureAndLeavesTheStoreClosed(t *testing.T) {
	for name, choose := range map[string]func(*browser){
		"a step":  func(b *browser) { b.rewindTo("ZADD board 70 gus"); b.Click("stage-back") },
		"a still": func(b *browser) { b.Click(visualize.IDOf("key", []byte("board"))); b.Click("view.dict") },
		"a timer": func(b *browser) {
			b.Click("view.expiry")
			b.Run("SET soon v PX 900")
			b.Wait(20_000)
			b.Click("stage-back")
		},
		"a pin": func(b *browser) { b.Click("bench.keyspace"); b.Click("bench.pin"); b.Run("ZCARD board") },
	} {
		b := visit(t)
		b.Click("demo.skiplist")
		b.Run("SET \"\\xff 键\" v EX 500\nSET brief v PX 50\nQUIT")
		b.Wait(2345)
		b.Click("clock.minute")
		b.Run("XADD events * f v")
		choose(b)
		b.Click("share.share")
		b.Expect("XADD events * f v")
		there := follow(t, b.copyLink())
		if there.Wait(3000); there.picture() != b.picture() || there.openedStore() {
			t.Errorf("%s: the caption is %q, and the store is open: %v", name, there.Last("data-caption"), there.openedStore())
		}
		for _, command := range []string{"DEBUG DIGEST", "RANDOMKEY", "TIME"} {
			there.expectReply(command, b.Run(command))
		}
	}
}

func TestALinkFromTheStoredWorldHoldsOnlyTheChosenValues(t *testing.T) {
	b := visit(t)
	b.Run("SET other secret-1\nXADD log 1 f secret-2\nXADD log 2 f kept\nXDEL log 1\nCONFIG SET masterauth secret-3\nEXPIRE log 99\nXLEN log")
	b.Click("share.share")
	b.Click("excerpt.make")
	link := b.copyLink()
	w, err := share.Decode(link[strings.Index(link, "=")+1:])
	if err != nil || slices.ContainsFunc(w.Inputs, func(in share.Input) bool { return strings.Contains(in.Text, "secret") }) {
		t.Errorf("%v, %+v", err, w.Inputs)
	}
	there := follow(t, link)
	there.expectReply("KEYS *", `1) "log"`)
	there.expectReply("TTL log", "(integer) 99")

	b.Run("AUTH secret-4")
	b.Click("share.share")
	b.Expect("stays out of links")
	b.Click("page.cancel")
	b.Click("demo.leave")
	b.Click("rewind.branch")
	b.Click("share.share")
	b.Expect("stays out of links")
}

func TestAnExcerptRebuildsEveryType(t *testing.T) {
	b := visit(t)
	b.Run("CONFIG SET set-max-intset-entries 1\nSADD few 1 2\nXADD s 1 f v\nXGROUP CREATE s g 0\nXREADGROUP GROUP g c STREAMS s >\n" +
		"PFADD hll a b\nBF.ADD bloom a\nSET \"\" \"\\x00\\n'\"")
	b.Wait(100)
	digest := b.Run("DEBUG DIGEST")
	b.Click("share.share")
	b.Click("excerpt.all")
	b.Click("excerpt.make")
	there := follow(t, b.copyLink())
	there.expectReply("DEBUG DIGEST", digest)
	there.expectReply("CONFIG GET set-max-intset-entries", "1) \"set-max-intset-entries\"\n2) \"1\"")

	b.Click("demo.leave")
	b.Run("SETRANGE large 2000000 x")
	b.Click("share.share")
	b.Click("excerpt.make")
	b.Expect("too much to share")
}

func TestAVersion1LinkStillOpens(t *testing.T) {
	link, err := os.ReadFile("testdata/link-v1.txt")
	if err != nil {
		t.Fatal(err)
	}
	there := follow(t, strings.TrimSpace(string(link)))
	there.Expect("gus goes in after fay on 3 levels")
	there.expectReply("ZRANK board gus", "(integer) 6")

	b := launch(t, new(disk.Simulated), "open")
	b.Pick("store.import", "world.redglass", string(link))
	b.Expect("gus goes in after fay on 3 levels")
}

func TestLinksWithBadInputsAreRefused(t *testing.T) {
	for i, c := range []struct {
		input share.Input
		want  string
	}{
		{share.Input{Verb: "send", Text: `GET "open`}, "is broken"},
		{share.Input{Verb: "send", N: 1 << 30, Text: "PING"}, "too large"},
		{share.Input{Verb: "wake", N: workbench.MaxWakes + 1}, "too large"},
		{share.Input{Verb: "teleport"}, "newer Redglass"},
	} {
		t.Run(strconv.Itoa(i), func(t *testing.T) {
			token, _ := share.Encode(share.World{Inputs: []share.Input{c.input}})
			there := follow(t, "#/?world="+token)
			if there.Expect(c.want); !there.openedStore() {
				t.Error("the user was not left with their own data")
			}
		})
	}
}
