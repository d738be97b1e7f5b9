package workbench

import (
	"strings"
	"testing"

	"github.com/redglass/redglass/ui/page/pagetest"
)

func runIn(tab *pagetest.Tab, console, line string) {
	tab.Event("input", console, line)
	tab.Event("key", console, line, "Enter")
}

func TestBackgroundWorkLeavesTheStageAlone(t *testing.T) {
	tab, b := open(t)
	tab.Run("SET brief 1 PX 300\nHSET h f v")
	tab.Wait(9000)
	if b.Node.Stats.Expired != 1 || b.Player.Frame().View != "listpack" {
		t.Errorf("the stage shows %s after %d keys expired", b.Player.Frame().View, b.Node.Stats.Expired)
	}
}

func TestAPinnedMechanismPlaysBackgroundWorkInItsTurn(t *testing.T) {
	tab, b := open(t)
	tab.Click("view.expiry")
	tab.Run("SET brief 1 PX 300")
	tab.Wait(600)
	if tab.Expect("gets a deadline"); b.Node.Stats.Expired != 1 {
		t.Fatal("the key is still there")
	}
	tab.Wait(1000)
	tab.Expect("Round 1 deletes 1 of 1")

	tab.Run("SET other 1 PX 300")
	tab.Click("stage-back")
	tab.Wait(5000)
	tab.Expect("Round 1 deletes 1 of 1. 100%")
	if b.Player.Backlog() != 2 {
		t.Errorf("%d steps wait for a user who has stepped back", b.Player.Backlog())
	}

	tab.Run("SET k v")
	clickKey(tab, "k")
	if tab.Run("HSET h f v"); b.Player.Frame().View != "listpack" {
		t.Error("choosing a key did not let go of the mechanism")
	}
}

func TestAStillFollowsTheClock(t *testing.T) {
	tab, _ := open(t)
	tab.Run("SET k v EX 50")
	tab.Click("view.expiry")
	tab.Wait(10_000)
	if picture := tab.Last("data-view"); !strings.Contains(picture, "k40 s") {
		t.Error(picture)
	}
}

func TestAJumpInTimeBringsBackTheStill(t *testing.T) {
	tab, b := open(t)
	tab.Click("view.eviction")
	tab.Run("CONFIG SET maxmemory-policy allkeys-lfu\nSET k v\nGET k")
	tab.Wait(9000)
	tab.Expect("The counter of k rises to 6")
	b.Clock = func(now int64) int64 { return now + 240_000 }
	tab.Wait(200)
	if picture := tab.Last("data-view"); !strings.Contains(picture, "k★2") {
		t.Errorf("the counter has not decayed: %s", picture)
	}
}

func TestConsolesSideBySide(t *testing.T) {
	tab, b := open(t)
	tab.Click("consoles.add")
	runIn(tab, "console-2", "BLPOP q 0")
	tab.Expect("so client 2 blocks")
	tab.Run("RPUSH q job")
	tab.Expect(`2) "job"`)

	runIn(tab, "console-2", "SUBSCRIBE news")
	tab.Click("close-2")
	if reply := tab.Run("PUBLISH news hi"); reply != "(integer) 0" {
		t.Errorf("a closed console still listens: %s", reply)
	}

	tab.Click("view.clients")
	tab.Click("pipeline-1")
	c := b.Clients[1]
	reads, commands := c.Reads, c.Commands
	if reply := tab.Run("5 INCR n"); reply != "(integer) 5" || c.Reads != reads+1 || c.Commands != commands+5 {
		t.Errorf("%s after %d reads", reply, c.Reads-reads)
	}
}
