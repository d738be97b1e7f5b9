package ui

import (
	"errors"
	"testing"

	"github.com/redglass/redglass/persist/disk"
	"github.com/redglass/redglass/ui/page"
	"github.com/redglass/redglass/ui/page/pagetest"
)

// A browser is a tab on the whole app, with storage that commits each batch in a later turn.
type browser struct {
	*pagetest.Tab
	t     *testing.T
	files *disk.Simulated
	// While stalled, batches wait. While full, they fail.
	stalled, full bool
	batches       []func()
}

// launch opens the app on some files, and tells it the given news of the store.
func launch(t *testing.T, files *disk.Simulated, news ...string) *browser {
	b := &browser{t: t, files: files}
	app := New(Host{Random: func(seed []byte) { clear(seed) }, Store: b.store})
	b.Tab = pagetest.New(t, app.Turn)
	b.Between = b.commit
	b.Send(page.Message{"start", "en-US"}, append(page.Message{"store"}, news...))
	return b
}

// visit is a first visit.
func visit(t *testing.T) *browser { return launch(t, new(disk.Simulated), "open") }

// visitEmpty is a first visit without the samples.
func visitEmpty(t *testing.T) *browser {
	b := visit(t)
	b.Run("FLUSHALL\nCLEAR")
	return b
}

// reload is the next visit.
func (b *browser) reload() *browser { return launch(b.t, b.files.Crash(), "open") }

func (b *browser) store(batch *disk.Batch, done func(*disk.Batch, error)) {
	b.batches = append(b.batches, func() {
		if b.full && len(batch.Ops) > 0 {
			done(batch, errors.New("No space left in the browser's storage"))
		} else {
			done(batch, batch.Apply(b.files))
		}
	})
}

func (b *browser) commit() bool {
	if b.stalled || len(b.batches) == 0 {
		return false
	}
	next := b.batches[0]
	b.batches = b.batches[1:]
	next()
	return true
}

func (b *browser) expectReply(input, want string) {
	b.t.Helper()
	if got := b.Run(input); got != want {
		b.t.Fatalf("%s\n got %s\nwant %s", input, got, want)
	}
}

func (b *browser) expectHeader(want string) {
	b.t.Helper()
	if got := b.Last(`id="storage"`); got != want {
		b.t.Fatalf("the header says %q, want %q", got, want)
	}
}
