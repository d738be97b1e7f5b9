package playground

import (
	"strings"
	"testing"

	"github.com/redglass/redglass/ui/page"
	"github.com/redglass/redglass/ui/page/pagetest"
	"github.com/redglass/redglass/ui/stored"
)

func start(t *testing.T, name string) (tab *pagetest.Tab, pg *Playground) {
	tab = pagetest.Show(t, func(p *page.Page) page.Route {
		pg = New(stored.New(p, nil))
		return pg
	})
	tab.Click("demo.more")
	tab.Click("demo." + name)
	return tab, pg
}

func TestEachDemoShowsWhatItPromises(t *testing.T) {
	for name, promised := range map[string][]string{
		"rehash":   {"dict.grows", "dict.moved-up", "dict.hashed-new", "dict.resized"},
		"skiplist": {"skiplist.drawn", "skiplist.ranked"},
		"listpack": {"listpack.resized", "convert.too-many"},
		"shrink":   {"dict.shrinks", "dict.moved-down", "dict.resized"},
	} {
		tab, pg := start(t, name)
		for range 2 {
			tab.Click("stage-speed")
		}
		tab.Wait(20_000)
		if len(pg.scratch.demo.beats) > 0 || strings.Contains(tab.Text(), "(error)") {
			t.Errorf("%s did not run to its end:\n%s", name, tab.Text())
		}
		expectCaptions(t, pg, name, promised)
	}
}

func TestADemoWaitsWhilePausedAndEndsWhenTheUserTypes(t *testing.T) {
	tab, _ := start(t, "rehash")
	tab.Click("stage-pause")
	before := len(tab.All("data-reply"))
	tab.Wait(10_000)
	tab.Run("HLEN cart")
	tab.Wait(10_000)
	if after := len(tab.All("data-reply")); after != before+1 {
		t.Errorf("%d commands ran besides the user's", after-before-1)
	}
}
