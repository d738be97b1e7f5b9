package share

import (
	"errors"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	g "maragu.dev/gomponents"

	"github.com/redglass/redglass/ui/page"
	"github.com/redglass/redglass/ui/page/pagetest"
)

func sample() World {
	return World{
		Kind: "lab/sentinel", Seed: [32]byte{1, 31: 9}, Start: pagetest.Start, Step: Step{3, 2, "dict"},
		Inputs: []Input{{500, "run", 1, "SET 键 \x00\xff"}, {20, "wait", 0, ""}, {MaxTime, "crash", 2, "<b>"}},
	}
}

func mustEncode(t *testing.T, w World) string {
	token, err := Encode(w)
	if err != nil {
		t.Fatal(err)
	}
	return token
}

func TestAWorldSurvivesTheTrip(t *testing.T) {
	for _, stuck := range []string{"", ").", "。"} {
		if got, err := Decode(mustEncode(t, sample()) + stuck); err != nil || !reflect.DeepEqual(got, sample()) {
			t.Errorf("with %q after it: %+v, %v", stuck, got, err)
		}
	}
}

func TestBadTokensAreNamed(t *testing.T) {
	token := mustEncode(t, sample())
	header := append(make([]byte, 1+32), 0, 0, 0, 0)
	for name, c := range map[string]struct {
		token string
		want  Fault
	}{
		"empty":           {"", Broken},
		"not base64":      {"1.***", Broken},
		"newer":           {"2" + token[1:], Newer},
		"inflates hugely": {pack(make([]byte, MaxBytes+1)), Oversized},
		"too many inputs": {pack(appendCount(header, MaxInputs+1)), Oversized},
		"missing inputs":  {pack(appendCount(header, 2)), Broken},
		"negative number": {mustEncode(t, World{Inputs: []Input{{N: -1}}}), Broken},
		"before time":     {mustEncode(t, World{Inputs: []Input{{At: -1}}}), Broken},
		"odd kind":        {mustEncode(t, World{Kind: "a?world=1"}), Broken},
	} {
		if _, err := Decode(c.token); !errors.Is(err, c.want) {
			t.Errorf("%s: %v, want %v", name, err, c.want)
		}
	}
	for end := range token {
		if _, err := Decode(token[:end]); !errors.Is(err, Broken) {
			t.Fatalf("cut at %d: %v", end, err)
		}
	}
}

// route shares one world, and keeps those that it is sent.
type route struct {
	world World
	inbox Inbox
	got   []World
}

func (r *route) Advance(p *page.Page) {
	if w, ok := r.inbox.Take(p, "lab/sentinel"); ok {
		r.got = append(r.got, w)
	}
}

func (r *route) Render(p *page.Page) g.Node {
	return Button(p, func() { Offer(p, r.world, func(in Input) string { return in.Text }) })
}

func show(t *testing.T, w World) (*pagetest.Tab, *route) {
	r := &route{world: w}
	tab := pagetest.Show(t, func(*page.Page) page.Route { return r })
	tab.Send(page.Message{"address", "https://example.test/?lang=en#/lab/sentinel"})
	tab.Click("share.share")
	return tab, r
}

func TestALinkShowsItsContentsAndOpensOnce(t *testing.T) {
	tab, r := show(t, sample())
	tab.Expect("(2 lines):SET 键")
	tab.Click("share.copy")
	link := tab.LastEffect("copy")[0]
	if !strings.HasPrefix(link, "https://example.test/#/lab/sentinel?world=1.") {
		t.Fatal(link)
	}
	tab.Send(page.Message{"address", link})
	tab.Send(page.Message{"address", link})
	if !reflect.DeepEqual(r.got, []World{sample()}) {
		t.Errorf("opened %+v", r.got)
	}
	tab.Send(page.Message{"address", link[:len(link)-9]})
	tab.Expect("is broken")
}

func TestTooMuchForALinkIsAFile(t *testing.T) {
	w, noise := sample(), make([]byte, MaxLink)
	_, _ = rand.NewChaCha8(w.Seed).Read(noise)
	w.Inputs[0].Text = string(noise)
	tab, r := show(t, w)
	tab.Expect("too much for a link")
	tab.Click("share.save")
	file := tab.LastEffect("download")
	tab.Click("share.share")
	tab.Pick("share.open", file[0], "\ufeff"+file[1][:99]+"\r\n"+file[1][99:])
	if !reflect.DeepEqual(r.got, []World{w}) || tab.LastEffect("go")[0] != "#/lab/sentinel" {
		t.Errorf("opened %d worlds, and went to %s", len(r.got), tab.LastEffect("go"))
	}
}
