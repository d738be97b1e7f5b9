package valueview

import (
	"github.com/redglass/redglass/engine/dict"
	"github.com/redglass/redglass/engine/intset"
	"github.com/redglass/redglass/engine/listpack"
	"github.com/redglass/redglass/engine/object"
	"github.com/redglass/redglass/engine/quicklist"
	"github.com/redglass/redglass/engine/skiplist"
	v "github.com/redglass/redglass/visualize"
	"github.com/redglass/redglass/visualize/dictview"
	"github.com/redglass/redglass/visualize/skiplistview"
)

// parts are the structures that a list, hash, set or sorted set consists of just now.
type parts struct {
	pack   *listpack.Listpack
	extra  int // entries of pack after each name
	ints   *intset.Set
	quick  *quicklist.Quicklist
	list   *skiplist.List
	table  dict.View
	nodes  *dict.Dict[*skiplist.Node] // table again, if it leads into list
	values dictview.Values
}

func partsOf(o *object.Object) (p parts) {
	switch o.Type() {
	case object.TypeList:
		p.pack, p.quick = o.List().Listpack(), o.List().Quicklist()
	case object.TypeHash:
		p.pack, p.extra = o.Hash().Listpack(), o.Hash().Stride()-1
		if table := o.Hash().Table(); table != nil {
			p.table, p.values = table, func(field []byte) v.Phrase {
				if value := table.Peek(field).Value; !value.IsZero() {
					return v.Literal(v.Quoted(value.Bytes()))
				}
				return v.Phrase{}
			}
		}
	case object.TypeSet:
		p.pack, p.ints = o.Set().Listpack(), o.Set().Intset()
		if table := o.Set().Table(); table != nil {
			p.table = table
		}
	case object.TypeZSet:
		p.pack, p.extra, p.list = o.ZSet().Listpack(), 1, o.ZSet().Skiplist()
		if table := o.ZSet().Table(); table != nil {
			p.table, p.nodes, p.values = table, table, func(member []byte) v.Phrase {
				if node := table.Peek(member).Value; node != nil {
					return v.Literal(skiplistview.Score(node.Score()))
				}
				return v.Phrase{}
			}
		}
	}
	return p
}

func title(o *object.Object) v.Phrase {
	switch encoding := o.Encoding(); o.Type() {
	case object.TypeString:
		return v.Say("title.string", encoding)
	case object.TypeList:
		return v.Say("title.list", encoding)
	case object.TypeHash:
		return v.Say("title.hash", encoding)
	case object.TypeSet:
		return v.Say("title.set", encoding)
	case object.TypeZSet:
		if encoding == "skiplist" {
			return v.Say("title.zset-large")
		}
		return v.Say("title.zset", encoding)
	case object.TypeStream:
		return v.Say("title.stream")
	}
	return v.Say("title.bloom")
}
