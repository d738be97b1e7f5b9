package share

import (
	"bytes"
	"net/url"
	"strings"

	g "maragu.dev/gomponents"

	"github.com/redglass/redglass/ui/page"
)

const (
	// The names in the query of a link.
	worldParam = "world"
	embedParam = "embed"

	fileExtension = ".redglass"
)

// IsLinked reports whether the page's address holds a world.
func IsLinked(p *page.Page) bool { return p.Query.Has(worldParam) }

// IsEmbedded reports whether the address asks for the stage alone, as in a slide or a blog.
func IsEmbedded(p *page.Page) bool { return p.Query.Has(embedParam) }

// Unembedded returns the link that an embedded page was made from.
func Unembedded(p *page.Page) string {
	return link(p, strings.Join(p.Path, "/"), url.QueryEscape(p.Query.Get(worldParam)))
}

func link(p *page.Page, kind, token string) string {
	site, _, _ := strings.Cut(p.Base, "?") // the reader has a language of their own
	return site + "#/" + kind + "?" + worldParam + "=" + token
}

// Unlink takes the world out of the address, so that a reload does not open it again.
func Unlink(p *page.Page) {
	if !IsLinked(p) {
		return
	}
	p.Query.Del(worldParam)
	p.Go(strings.TrimSuffix("#/"+strings.Join(p.Path, "/")+"?"+p.Query.Encode(), "?"))
}

// An Inbox is where a route finds the worlds that are sent to it.
type Inbox struct{ seen string }

// Take returns a world of a kind, once, when the user has followed a link to it or opened its file.
// It tells the user of a link that cannot be opened.
func (in *Inbox) Take(p *page.Page, kind string) (World, bool) {
	token := p.Query.Get(worldParam)
	fresh := token != in.seen && IsLinked(p)
	in.seen = token
	if w, ok := p.Parcel.(World); ok && w.Kind == kind {
		p.Parcel = nil
		return w, true
	}
	if !fresh {
		return World{}, false
	}
	w, err := Decode(token)
	if err == nil && w.Kind != kind {
		err = Broken
	}
	if err != nil {
		Refuse(p, err)
	}
	return w, err == nil
}

// Refuse tells the user of a [Fault] in the world that they tried to open.
func Refuse(p *page.Page, fault error) {
	p.Warn(fault.Error())
	Unlink(p)
}

// IsFile reports whether a file is meant to hold a world.
func IsFile(file page.File) bool { return strings.HasSuffix(file.Name, fileExtension) }

// OpenButton lets the user pick a file that was saved in place of a link.
func OpenButton(p *page.Page) g.Node {
	return p.FileButton("share.open", func(files []page.File) { OpenFile(p, files[0]) })
}

// OpenFile leads to the world in a file. The file holds the text of a link, however long.
func OpenFile(p *page.Page, file page.File) {
	p.Close()
	_, token, _ := bytes.Cut(file.Data, []byte(worldParam+"="))
	token, _, _ = bytes.Cut(token, []byte("&"))
	w, err := Decode(string(bytes.TrimSpace(token)))
	if err != nil {
		p.Warn(err.Error())
		return
	}
	p.Parcel = w
	p.Go("#/" + w.Kind)
}
