package hashes

import (
	"math"

	"github.com/redglass/redglass/engine/commands/sampling"
	"github.com/redglass/redglass/engine/listpack"
	"github.com/redglass/redglass/engine/object"
	"github.com/redglass/redglass/engine/server"
)

func hrandfield(c *server.Call) (err error) {
	request, counted := sampling.Request{}, len(c.Args) > 2
	if counted {
		if request, err = sampling.Parse(c, "WITHVALUES"); err != nil {
			return err
		}
	}
	h, err := lookUp(c, server.ToRead)
	if err != nil {
		return err
	}
	h.expireAll(c)
	from, show := h.source(counted), names
	if request.Pairs {
		show |= values
	}
	switch {
	case counted:
		return sampling.Reply(c, request, from, func(f object.Field) { show.write(c, f) })
	case from.Len == 0:
		return c.ReplyNull()
	case from.Random != nil:
		show.write(c, from.Random())
	default:
		for f := range sampling.Distinct(c.Server.Env.Rand, from, 1) {
			show.write(c, f)
		}
	}
	return nil
}

// expireAll deletes every expired field, so that a draw cannot land on one.
func (h *hash) expireAll(c *server.Call) {
	if !h.mayExpire(c) {
		return
	}
	r := reaper{s: c.Server, db: c.Client.DB, entry: h.entry, lazily: true}
	r.reapDue(math.MaxInt)
	if h.cutoff = 0; r.finish() {
		*h = hash{}
	}
}

// source draws by walking where fields are hidden, and where many draws would each walk a listpack.
func (h hash) source(many bool) sampling.Source[object.Field] {
	from := sampling.Source[object.Field]{
		Len:  h.visibleLen(),
		All:  h.visible,
		Name: func(f object.Field) listpack.Value { return f.Name },
	}
	if from.Len > 0 && h.cutoff == 0 && (!many || h.Table() != nil) {
		from.Random = h.Random
	}
	return from
}
