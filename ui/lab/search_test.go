package lab

import (
	"net/url"
	"strings"
	"testing"

	"github.com/redglass/redglass/ui/page"
	"github.com/redglass/redglass/ui/page/pagetest"
	"github.com/redglass/redglass/ui/search"
)

func TestSearchFindsALabInEitherLanguage(t *testing.T) {
	for _, words := range []string{"avalanche", "雪崩"} {
		tab := pagetest.Show(t, func(p *page.Page) page.Route { p.Query = url.Values{"q": {words}}; return search.New(Search) })
		if !strings.Contains(tab.HTML(), `href="#/lab/avalanche"`) {
			t.Errorf("%s finds: %s", words, tab.Text())
		}
	}
}
