package ui

import (
	"testing"

	"github.com/redglass/redglass/ui/workbench"
)

func TestTheStoredWorldsFilesCanBeReadAndCrashed(t *testing.T) {
	b := visit(t)
	b.Run("FLUSHALL\nSET old 1")
	b = b.reload()
	b.Click("view.disk")
	b.Run("SET new 2")
	b.Expect("First run, then log")
	b.Wait(1500)
	b.Expect("write(), then fsync() at once")
	b.Click("stage-pan-disk.8192.2")
	b.Expect("An AOF is commands in RESP")
	b.Expect(`*3\r\n$3\r\nSET\r\n$3\r\nnew\r\n$1\r\n2\r\n`)

	b.Click("disk.power-cut")
	b.Wait(2000)
	b.Expect("Every write survived. The files gave back 2 keys")
	b.Run("DEL old")
	if got := b.reload().Run("EXISTS old new"); got != "(integer) 2" {
		t.Errorf("the stored world answers %s", got)
	}
}

func TestALinkShowsTheSameBackgroundWork(t *testing.T) {
	for _, demo := range []string{"demo.expire", "demo.block"} {
		b := visit(t)
		b.Click("demo.more")
		b.Click(demo)
		b.Wait(30_000)
		b.rewindTo(workbench.CronLabel)
		want := b.picture()
		b.Click("share.share")
		if got := follow(t, b.copyLink()).picture(); got != want {
			t.Errorf("the link shows\n%s\nand not\n%s", got, want)
		}
	}
}
