package visualize_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	g "maragu.dev/gomponents"
	"pgregory.net/rapid"

	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/ui/text"
	v "github.com/redglass/redglass/visualize"
)

var english = v.Translator(text.English.Spans)

func render(t interface{ Fatal(...any) }, node g.Node) string {
	var out strings.Builder
	if err := node.Render(&out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func frame() *v.Frame {
	f := v.NewFrame("test", v.MinWidth)
	f.Title, f.Caption = v.Literal("title"), v.Literal("caption")
	return f
}

func TestDataIsShownAsRedisCliShowsItButForReadableText(t *testing.T) {
	for data, want := range map[string]string{
		"user:1":                  "user:1",
		"":                        `""`,
		"a ":                      `"a "`,
		" b":                      `" b"`,
		"你好":                      "你好",
		"你好"[:4]:                  `你\xe5`,
		"a\x00\n\"\\":             `a\x00\n\"\\`,
		"\u202eevil":              `\xe2\x80\xaeevil`,
		strings.Repeat("长", 1000): strings.Repeat("长", 13) + "…" + strings.Repeat("长", 6),
	} {
		if got := v.Data([]byte(data)).String(); got != want {
			t.Errorf("%q is shown as %s, want %s", data, got, want)
		}
	}
}

func TestEscapedBytesCanBeTypedBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		data := rapid.OneOf(rapid.String(), rapid.Map(rapid.SliceOf(rapid.Byte()), func(b []byte) string { return string(b) })).Draw(t, "data")
		if args, _ := resp.SplitArgs([]byte(`"` + v.Escape(data) + `"`)); len(args) != 1 || string(args[0]) != data {
			t.Fatalf("%s reads back as %q", v.Escape(data), args)
		}
	})
}

func TestAnyBytesFitAnyBox(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		data := v.Data([]byte(rapid.StringN(0, 100, -1).Draw(t, "data") + rapid.SampledFrom([]string{"", "\xff", " "}).Draw(t, "end")))
		f := frame()
		f.Box("box", v.R(0, 0, rapid.IntRange(36, v.MinWidth).Draw(t, "width"), 24), v.Literal(data)).Explained("dict.entry", data, data)
		if err := v.Check(f, english); err != nil {
			t.Fatal(err)
		}
		if svg := render(t, v.Renderer{Words: english}.SVG(f)); !utf8.ValidString(svg) {
			t.Fatalf("%q is not UTF-8", svg)
		}
	})
}

func TestShorteningKeepsBothEndsOfAKey(t *testing.T) {
	f := frame()
	f.Box("box", v.R(0, 0, 84, 24), v.Literal(v.Data([]byte("session:user:1234"))))
	if svg := render(t, v.Renderer{Words: english}.SVG(f)); !strings.Contains(svg, ">sess…1234<") {
		t.Errorf("got %s", svg)
	}
}

func TestUsersBytesStayText(t *testing.T) {
	data := v.Data([]byte("<i>**`{key}'&"))
	f := frame()
	f.Title = v.Literal(data)
	f.Box(v.ElementID([]byte(`"><i>`)), v.R(0, 0, 300, 24), v.Literal(data)).Explained("dict.entry", data, data)
	for _, markup := range []string{
		render(t, v.Renderer{Words: english}.SVG(f)),
		render(t, english.HTML(v.Say("dict.unlinking", data, 1))),
	} {
		if strings.Contains(markup, "<i>") || !strings.Contains(markup, "&lt;i&gt;**`{key}&#39;&amp;") {
			t.Errorf("got %s", markup)
		}
	}
}

func TestNestedPhrasesKeepTheirMarkup(t *testing.T) {
	caption := v.Say("keyspace.in-expires", v.Say("dict.unlinked", v.Data([]byte("k")), 12345))
	const want = "<strong>The chain closes.</strong> <code><bdi>k</bdi></code> is gone and no other entry had to move. 12,345 remain."
	if got := render(t, english.HTML(caption)); !strings.HasPrefix(got, want) {
		t.Errorf("got %s", got)
	}
}

func TestEachToneHasASignOfItsOwn(t *testing.T) {
	signs := map[string]bool{}
	for _, tone := range []v.Tone{v.Visited, v.Added, v.Changed, v.Removed} {
		_, sign, _ := strings.Cut(render(t, v.Swatch(tone)), `class="sign"`)
		signs[sign] = true
	}
	if len(signs) != 4 || signs[""] {
		t.Errorf("the signs are %v", signs)
	}
}

func TestWindowsSurviveALink(t *testing.T) {
	w := v.Window{View: "quicklist", At: 12, Open: 3}
	if got := v.ParseWindow(w.String()); got != w {
		t.Errorf("got %v", got)
	}
	if got := v.ParseWindow("dict.-5.x"); got != (v.Window{View: "dict"}) {
		t.Errorf("got %v", got)
	}
}

func TestCheckFindsEachKindOfFault(t *testing.T) {
	word := v.Literal("word")
	for want, spoil := range map[string]func(*v.Frame){
		"overlaps":         func(f *v.Frame) { f.Box("b", v.R(90, 0, 20, 20), v.Phrase{}) },
		"b runs into":      func(f *v.Frame) { f.Label("b", v.R(10, 4, 100, 16), word) },
		"line runs into":   func(f *v.Frame) { f.Line("line", v.P(50, 0), v.P(50, 40)) },
		"curve runs into":  func(f *v.Frame) { f.Curve("curve", v.P(0, 0), v.P(100, 24)) },
		"b clips":          func(f *v.Frame) { f.Box("b", v.R(0, 40, 20, 20), word) },
		"note clips":       func(f *v.Frame) { f.Note("note", v.R(0, 40, 200, v.NoteHeight(1)), v.Say("listpack.hint")) },
		"is outside":       func(f *v.Frame) { f.Box("b", v.R(330, 0, 20, 20), v.Phrase{}) },
		"two shapes are a": func(f *v.Frame) { f.Box("a", v.R(0, 40, 20, 20), v.Phrase{}) },
		"catalogue":        func(f *v.Frame) { f.Caption = v.Say("dict.unlinked") },
		"given a []uint8":  func(f *v.Frame) { f.Caption = v.Literal([]byte("raw")) },
	} {
		f := frame()
		f.Box("a", v.R(0, 0, 100, 24), word)
		if err := v.Check(f, english); err != nil {
			t.Fatal(err)
		}
		spoil(f)
		if err := v.Check(f, english); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
