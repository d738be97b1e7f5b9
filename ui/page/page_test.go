package page

import (
	"slices"
	"testing"

	g "maragu.dev/gomponents"

	"github.com/redglass/redglass/ui/text"
)

func patched(messages []Message) (ids []string) {
	for _, m := range messages {
		if m[0] == "patch" {
			ids = append(ids, m[1])
		}
	}
	return ids
}

func TestOnlyChangedRegionsAreSentParentsFirst(t *testing.T) {
	p := New(nil)
	outer, inner, showInner := "a", "a", true
	render := func() g.Node {
		return p.Region("outer", func() g.Node {
			return g.Group{g.Text(outer), g.If(showInner, p.Region("inner", func() g.Node { return g.Text(inner) }))}
		})
	}
	for _, step := range []struct {
		change func()
		want   []string
	}{
		{func() {}, []string{Root, "outer", "inner"}},
		{func() {}, nil},
		{func() { inner = "b" }, []string{"inner"}},
		{func() { outer = "b" }, []string{"outer"}},
		{func() { showInner = false }, []string{"outer"}},
		{func() { showInner = true }, []string{"outer", "inner"}},
	} {
		step.change()
		if got := patched(p.Flush(render)); !slices.Equal(got, step.want) {
			t.Fatalf("sent %q, want %q", got, step.want)
		}
	}
}

func TestACachedRegionKeepsItsHandlersUntilItGoes(t *testing.T) {
	p := New(nil)
	renders, clicks := 0, 0
	render := func() g.Node {
		return p.Cached("cached", 1, func() g.Node {
			renders++
			return p.Button("page.close", func() { clicks++ })
		})
	}
	click := Message{"event", "click", "page.close"}
	p.Flush(render)
	p.Flush(render)
	if p.Receive(click); renders != 1 || clicks != 1 {
		t.Errorf("%d renders and %d clicks, want one of each", renders, clicks)
	}
	p.Lang = text.Chinese
	if p.Flush(render); renders != 2 {
		t.Error("a new language did not render it again")
	}
	p.Flush(func() g.Node { return nil })
	if p.Receive(click); clicks != 1 {
		t.Error("a button that has gone took a click")
	}
}

func TestAddress(t *testing.T) {
	p := New(nil)
	p.Receive(Message{"address", "https://host/x/?lang=zh#/lessons/%E8%B7%B3%2F/%zz?step=2"})
	if want := []string{"lessons", "跳/", "%zz"}; !slices.Equal(p.Path, want) || p.Query.Get("step") != "2" || p.Base != "https://host/x/?lang=zh" {
		t.Errorf("got %q, %v and %q", p.Path, p.Query, p.Base)
	}
}

func TestEachAnswerGoesToItsQuestion(t *testing.T) {
	p := New(nil)
	var got []string
	p.Fetch("a", func(content string, _ error) { got = append(got, content) })
	p.Fetch("b", func(_ string, err error) { got = append(got, err.Error()) })
	asked := p.Flush(func() g.Node { return nil })[1:]
	p.Receive(Message{"answer", asked[1][1], "HTTP 404"})
	p.Receive(Message{"answer", asked[0][1], "", "text"})
	if !slices.Equal(got, []string{"HTTP 404", "text"}) {
		t.Errorf("got %q", got)
	}
}
