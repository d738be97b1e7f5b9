package interview

import (
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/redglass/redglass/ui/experiment"
	"github.com/redglass/redglass/ui/interview/bank"
	"github.com/redglass/redglass/ui/markup"
	"github.com/redglass/redglass/ui/page"
	"github.com/redglass/redglass/ui/studio"
)

// A proof is the experiment of a question or a card.
type proof struct {
	*sitting
	script studio.Script
}

func newProof(s *sitting) proof { return proof{s, studio.Script{ID: "proof", Steps: s.item.Steps}} }

func (pr *proof) renderProof(p *page.Page) g.Node {
	if pr.script.Steps == nil {
		return h.P(h.Class("muted"), p.T("interview.no-proof"))
	}
	run := func() {
		pr.studio.Reset()
		pr.studio.Run(&pr.script)
	}
	note := "interview.proof-about"
	if pr.script.Held() {
		note = "interview.proof-real"
		for _, part := range experiment.Runs(pr.script.Steps) {
			if _, simulated := experiment.NeedsSim(part); simulated {
				note = "interview.proof-simulated"
			}
		}
	}
	return h.Div(h.Class("runnable"),
		h.Div(h.Class("actions proof"), p.Button("interview.prove", run, g.If(!pr.script.HasRun(), page.Primary())), h.Small(h.Class("muted"), p.T(note))),
		g.Iff(pr.script.HasRun(), func() g.Node { return pr.studio.RenderScript(p, &pr.script) }))
}

func renderFurther(p *page.Page, topic *bank.Topic) g.Node {
	return h.P(h.Class("further muted"), p.T("interview.further"), g.Text(" "), markup.Inline(p.Lang, topic.Lessons))
}

// A question is answered aloud, so only the learner can mark it.
type question struct {
	proof
	draft    string
	followed bool
}

func (q *question) render(p *page.Page) g.Node {
	if !q.awaitsMark {
		return g.Group{
			h.Label(h.Class("answer-field"), h.Span(h.Class("muted"), p.T("interview.draft")),
				h.Textarea(h.Rows("4"), p.OnInput("draft", func(value string) { q.draft = value }), g.Text(q.draft))),
			h.Div(h.Class("actions"), p.Button("interview.reveal", func() { q.awaitsMark = true; p.Focus(verdictID) }, page.Primary())),
		}
	}
	followUp := markup.Render(p.Lang, q.item.FollowUpAnswer)
	if !q.followed {
		followUp = p.Button("interview.reveal-follow-up", func() { q.followed = true; p.Focus("follow-up") })
	}
	return g.Group{
		g.If(q.draft != "", box("model", p.T("interview.yours"), h.P(h.Class("as-typed"), g.Text(q.draft)))),
		box("short", p.T("interview.short-answer"), h.ID(verdictID), h.TabIndex("-1"), markup.Render(p.Lang, q.item.Body)),
		box("try", p.T("interview.follow-up"), h.ID("follow-up"), h.TabIndex("-1"), h.P(h.Strong(markup.Inline(p.Lang, q.item.FollowUp))), followUp),
		q.renderProof(p),
		renderFurther(p, q.item.Topic),
	}
}

// A card is a claim to be judged.
type card struct {
	proof
	chosen int
}

func (c *card) render(p *page.Page) g.Node {
	right := 0
	if c.item.Tag == bank.Fact {
		right = 1
	}
	choices := renderChoices(p, []g.Node{p.T("interview.myth"), p.T("interview.fact")}, right, c.chosen, func(i int) {
		c.chosen = i
		c.settle(p, i == right)
	})
	if c.outcome == untried {
		return g.Group{h.P(h.Class("muted"), p.T("interview.judge")), choices}
	}
	return g.Group{
		choices,
		renderVerdict(p, c.outcome, p.T("interview.verdict-"+c.item.Tag)),
		box("short", p.T("interview.truth"), markup.Render(p.Lang, c.item.Body)),
		box("try", p.T("interview.version"), h.P(markup.Inline(p.Lang, c.item.Version))),
		c.renderProof(p),
		renderFurther(p, c.item.Topic),
	}
}
