package studio

import (
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/redglass/redglass/ui/page"
	"github.com/redglass/redglass/ui/player"
	"github.com/redglass/redglass/visualize"
	"github.com/redglass/redglass/visualize/recorder"
)

// Views returns what may follow "! show".
func Views() []string {
	return append([]string{
		Follow, recorder.Keyspace, "sds", "listpack", "ziplist", "quicklist", "intset", "dict", "skiplist", "stream", "bitmap",
		"hll", "geo", "bloom", "replication", "sentinel", "cluster",
	}, recorder.MechanismNames()...)
}

// play puts a scene on the stage. If it has no frames, the stage shows how things stand now.
func (s *Studio) play(scene *player.Scene) {
	if len(scene.Frames) == 0 {
		s.drawStill()
	}
	s.Player.Add(scene)
}

// RenderStage is the stage with its player. The banner may be nil.
func (s *Studio) RenderStage(p *page.Page, banner g.Node) g.Node {
	return s.Player.Render(p, player.Parts{
		Banner: banner,
		Tools:  s.renderViews(p),
		Vacant: h.Div(h.Class("vacant"), h.H2(p.T("studio.vacant")), h.P(p.T("studio.vacant-help"))),
	})
}

func (s *Studio) renderViews(p *page.Page) g.Node {
	frame := s.Player.Frame()
	if frame == nil || s.machine().Node == nil {
		return nil
	}
	db, key := s.db, s.key
	if scene := s.Player.Scene(); scene != nil {
		if recording, _ := scene.Detail.(recorder.Recording); recording.Key != nil {
			db, key = recording.DB, recording.Key // later commands may have gone on to other keys
		}
	}
	views := []string{recorder.Keyspace}
	if e := s.machine().Node.Space.DBs[db].Keys.Peek(key); e != nil {
		views = recorder.Views(&e.Value)
	}
	button := func(label, view string, pressed bool) g.Node {
		return p.Button(label, func() {
			s.db, s.key, s.window = db, key, visualize.Window{View: view}
			s.drawStill()
		}, page.Pressed(pressed))
	}
	pinned := s.recorder.Pin.View
	if recorder.IsMechanism(pinned) {
		views = append([]string{pinned}, views...)
	}
	return g.Group{
		g.Iff(isNet(pinned), func() g.Node { return button("studio.nodes", pinned, isNet(frame.View)) }),
		g.Map(views, func(view string) g.Node { return button("view."+view, view, view == frame.Window.View) }),
	}
}
