package lab

import (
	"github.com/redglass/redglass/ui/page"
	"github.com/redglass/redglass/ui/search"
	"github.com/redglass/redglass/ui/text"
)

// Search is a [search.Source] of the labs.
func Search(_ *page.Page, add func(search.Entry)) {
	both := func(id string) [2]string { return [2]string{text.English.Text(id), text.Chinese.Text(id)} }
	for _, s := range shelves() {
		for _, e := range s.labs {
			add(search.Entry{Kind: "lab.title", Link: "#/lab/" + e.name, Title: both("lab." + e.name), Body: both("lab." + e.name + "-about")})
		}
	}
}
