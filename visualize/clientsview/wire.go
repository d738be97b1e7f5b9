package clientsview

import (
	"github.com/redglass/redglass/engine/resp"
	v "github.com/redglass/redglass/visualize"
)

// drawWire cuts bytes into the items of RESP, and says what each is.
func drawWire(f *v.Frame, p picture) {
	const height, gap, narrowest, widest, moreWidth = 36, 4, 84, 240, 24
	title := "clients.wire-request"
	if p.isReply {
		title = "clients.wire-reply"
	}
	f.Heading("wire", f.Row(10, 16), v.Say(title)).With(v.Small)
	row, rowsLeft := f.Row(6, height), 0
	if f.Narrow() {
		rowsLeft = 1
	}
	r := v.R(row.X, row.Y, 0, height)
	for i, rest := 0, p.wire[:min(len(p.wire), maxWire)]; len(rest) > 0; i++ {
		item, meaning := cutItem(rest)
		text := v.Data(item)
		r.W = min(max(text.Width(v.Small)+12, narrowest), widest)
		if r.Right() > row.Right()-moreWidth && rowsLeft > 0 {
			r.X, r.Y, rowsLeft = row.X, r.Bottom()+gap, rowsLeft-1
		} else if r.Right() > row.Right()-moreWidth {
			f.Label("wire-more", v.R(r.X, r.Y, moreWidth-gap, height), v.Literal("…"))
			return
		}
		f.Cell(v.ID(title[len("clients."):], i), r, v.Literal(text)).Over(meaning).With(v.Small)
		rest, r.X = rest[len(item):], r.Right()+gap
	}
}

func cutItem(data []byte) (item []byte, meaning v.Phrase) {
	head, rest, err := resp.ReadHead(data)
	if err != nil {
		return data, v.Say("wire.other")
	}
	switch item = data[:len(data)-len(rest)]; head.Kind {
	case resp.Array, resp.Set, resp.Push:
		return item, v.Say("wire.items", head.Int)
	case resp.Map, resp.Attribute:
		return item, v.Say("wire.pairs", head.Int/2)
	case resp.Bulk, resp.Verbatim:
		return item, v.Say("wire.bulk", len(head.Text))
	case resp.Status:
		return item, v.Say("wire.status")
	case resp.Failure:
		return item, v.Say("wire.error")
	case resp.Null:
		return item, v.Say("wire.null")
	case resp.Boolean:
		return item, v.Say("wire.boolean")
	}
	return item, v.Say("wire.number")
}
