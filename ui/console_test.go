package ui

import (
	"slices"
	"strings"
	"testing"

	"github.com/redglass/redglass/engine"
	"github.com/redglass/redglass/engine/config"
	"github.com/redglass/redglass/ui/text"
	"github.com/redglass/redglass/ui/workbench"
)

func TestRepliesKeepTheirOrderAmongFaultsAndHelp(t *testing.T) {
	b := visitEmpty(t)
	b.Run("INCR n\nSET k 'open\n2 INCR n\nMULTI\nINCR n\nEXEC\nJSON.GET k")
	want := []string{
		"(integer) 1", "Invalid argument(s)", "(integer) 2", "(integer) 3", "OK", "QUEUED", "1) (integer) 4",
		"(error) ERR unknown command 'JSON.GET', with args beginning with: 'k' ",
	}
	if got := b.All("data-reply"); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	b.Expect("(TX)> EXEC")
	b.Expect("RedisJSON")
	if help := b.Run("help get"); !strings.HasPrefix(help, "GET key") {
		t.Errorf("HELP GET gave %q", help)
	}
}

func TestABlockedCommandHoldsTheRestUntilItIsCancelled(t *testing.T) {
	b := visitEmpty(t)
	b.Run("SELECT 3\nSET here 1\nBLPOP q 0\nDEL here")
	b.Wait(500)
	b.Expect("1 more command is held")
	b.Press("Ctrl+c", "")
	b.expectReply("GET here", `"1"`)
	b.Expect("[3]> GET here")
	b.Run("BLPOP q 1")
	b.Wait(1200)
	if got := b.Last("data-reply"); got != "(nil)" {
		t.Errorf("the timeout gave %q", got)
	}
}

func TestMessagesAreNotTakenForReplies(t *testing.T) {
	b := visitEmpty(t)
	b.Run("HELLO 3\nCLEAR\nSUBSCRIBE a b\nPUBLISH a hi\nUNSUBSCRIBE\nPING")
	replies := b.All("data-reply")
	if !slices.Contains(replies, "1) \"message\"\n2) \"a\"\n3) \"hi\"") {
		t.Errorf("no message in %q", replies)
	}
	b.Expect("(subscribed mode)> PUBLISH a hi(integer) 1")
	b.Expect("0> PINGPONG")
}

func TestHistoryLeavesOutPasswords(t *testing.T) {
	b := visitEmpty(t)
	b.Run("ECHO one\nAUTH secret\nECHO two\nECHO two")
	for _, step := range [][2]string{{"ArrowUp", "ECHO two"}, {"ArrowUp", "ECHO one"}, {"ArrowDown", "ECHO two"}, {"ArrowDown", "dra"}} {
		if b.Press(step[0], "dra"); b.LastEffect("fill")[1] != step[1] {
			t.Fatalf("%s gave %q, want %q", step[0], b.LastEffect("fill")[1], step[1])
		}
	}
}

func TestAHugeReplyIsCutAndCanBeDownloaded(t *testing.T) {
	b := visitEmpty(t)
	if shown := b.Run("DEBUG POPULATE 20000\nCLEAR\nKEYS *"); len(shown) > 70_000 {
		t.Errorf("%d bytes are shown", len(shown))
	}
	_, after, _ := strings.Cut(b.HTML(), `data-on-click="console-1-log`)
	name, _, _ := strings.Cut(after, `"`)
	b.Click("console-1-log" + name)
	if lines := strings.Count(b.LastEffect("download")[1], "\n"); lines != 20000 {
		t.Errorf("the download has %d lines", lines)
	}
}

func TestTheLogIsBounded(t *testing.T) {
	b := visitEmpty(t)
	b.expectReply("5000 INCR n", "(integer) 5000")
	if kept := len(b.All("data-reply")); kept > 2000 || kept < 1900 {
		t.Errorf("%d replies are kept", kept)
	}
}

func TestHelpExplainsEachCommandOnceInBothLanguages(t *testing.T) {
	for _, conf := range []string{"", "cluster-enabled yes", "sentinel monitor shop 127.0.0.1 6379 1"} {
		settings, _ := config.Parse([]byte(conf))
		node, err := engine.New(engine.Options{Settings: settings})
		if err != nil {
			t.Fatal(err)
		}
		manual := workbench.ManualOf(node)
		for i, doc := range manual {
			if i > 0 && manual[i-1].Name == doc.Name {
				t.Errorf("%s is listed twice", doc.Name)
			}
			if text.Chinese.Summary(doc.Name, "") == "" {
				t.Errorf("%s is missing from text/summaries.zh.txt", doc.Name)
			}
		}
	}
	b := visitEmpty(t)
	b.Click("page.other-language")
	if help := b.Run("HELP config get"); !strings.Contains(help, "配置") {
		t.Errorf("got %q", help)
	}
}

func TestCtrlCEndsWhateverKeepsAConnectionListening(t *testing.T) {
	for _, command := range []string{"MONITOR", "SUBSCRIBE c", "PSUBSCRIBE *"} {
		b := visitEmpty(t)
		b.Run(command)
		b.Expect("Reading messages")
		b.Press("Ctrl+c", "")
		b.expectReply("SET k v", "OK")
	}
}

func TestALineTypedForOneWorldDoesNotWaitAtThePromptOfAnother(t *testing.T) {
	b := visit(t)
	b.Event("input", "console-1", "GET mi")
	b.Click("demo.listpack")
	b.Event("input", "console-1", "FLUSHALL")
	b.Click("demo.leave")
	if got := b.LastEffect("fill").Field(1); got != "GET mi" {
		t.Errorf("the prompt holds %q", got)
	}
}
