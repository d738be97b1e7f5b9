package markup

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/redglass/redglass/ui/text"
)

const sample = "### Keys // 键\n\nen: One **bold** `a // b`\nand *more*, 2 * 3.\n\n- x\n  y\n- [z](#/lessons)\nzh：第一行\n第二行\n" +
	"all:\n| A // 甲 | `a|b` |\n|---|--:|\n| 1 | 2 |\n\n```text\n <i>\n```\n1. one\n> said\n"

func html(t *testing.T, lang text.Lang, source string) string {
	t.Helper()
	blocks, problems := Parse(source, 1)
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	var out strings.Builder
	if err := Render(lang, blocks).Render(&out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestEachLanguageGetsItsOwn(t *testing.T) {
	const rest = `</th><th><code>a|b</code></th></tr></thead><tbody><tr><td>1</td><td>2</td></tr></tbody></table>` +
		`<pre tabindex="0"> &lt;i&gt;</pre><ol><li>one</li></ol><blockquote><p>said</p></blockquote>`
	for lang, want := range map[text.Lang]string{
		text.English: `<h3>Keys</h3><p>One <strong>bold</strong> <code>a // b</code> and <em>more</em>, 2 * 3.</p>` +
			`<ul><li>x y</li><li><a href="#/lessons">z</a></li></ul><table><thead><tr><th>A` + rest,
		text.Chinese: `<h3>键</h3><p>第一行第二行</p><table><thead><tr><th>甲` + rest,
	} {
		for _, saved := range []string{
			sample, "\uFEFF" + strings.ReplaceAll(sample, "\n", "\r\n"), strings.ReplaceAll(sample, "\n", "\r"), strings.TrimSpace(sample),
			strings.Replace(sample, " ", "\u00a0", 3), strings.Replace(sample, " ", "\u3000", 3),
		} {
			if got := html(t, lang, saved); got != want {
				t.Errorf("%q\n got %s\nwant %s", saved, got, want)
			}
		}
	}
}

func TestOneLanguageStandsInForTheOther(t *testing.T) {
	if got := html(t, text.English, "zh: 只有中文"); got != "<p>只有中文</p>" {
		t.Error(got)
	}
}

func TestMistakesNameTheirLine(t *testing.T) {
	for _, source := range []string{
		"[x](javascript:alert(1))", "![x](https://example.com/a.png)", "[x](//example.com)", "```run\nGET k", "```run\n```quiz\n```", "\xc4\xe3",
	} {
		if _, problems := Parse("ok\n\n"+source, 1); len(problems) != 1 || problems[0].Line != 3 {
			t.Errorf("%q: %v", source, problems)
		}
	}
}

func TestAnyTextMakesOnlyOurOwnTags(t *testing.T) {
	pieces := rapid.SampledFrom([]string{
		"<script>", `"`, "[", "](", ")", "#/", "javascript:", "`", "*", "**", "\n", "- ", "|", "```", "# ", "zh:", " // ", "\\", "> ", "x",
	})
	rapid.Check(t, func(t *rapid.T) {
		blocks, _ := Parse(strings.Join(rapid.SliceOf(pieces).Draw(t, "source"), ""), 1)
		var out strings.Builder
		_ = Render(text.Chinese, blocks).Render(&out)
		got := out.String()
		if strings.Contains(got, "<script") || strings.Count(got, "href=") != strings.Count(got, `<a href="#/`) {
			t.Fatal(got)
		}
	})
}

func TestOnlyAnIndentedLineGoesOnWithAnOption(t *testing.T) {
	got := html(t, text.English, "- [ ] a\n- [x] b\n  c\nBecause.")
	if want := "<ul><li>[ ] a</li><li>[x] b c</li></ul><p>Because.</p>"; got != want {
		t.Error(got)
	}
}
