package differential

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/redglass/redglass/engine/resp"
)

// A reply keeps what resp.Value lets go: attributes, and which of the three nulls was sent.
type reply struct {
	kind      resp.Kind
	text      string
	aggregate bool
	items     []reply
}

// parseReplies reads every reply in buf. Bytes that are not RESP become a last reply, which equals no real one.
func parseReplies(buf []byte) []reply {
	var replies []reply
	for len(buf) > 0 {
		r, rest, err := parseReply(buf)
		if err != nil {
			return append(replies, reply{kind: '?', text: string(resp.AppendQuoted(nil, buf))})
		}
		replies, buf = append(replies, r), rest
	}
	return replies
}

func parseReply(buf []byte) (r reply, rest []byte, err error) {
	head, rest, err := resp.ReadHead(buf)
	if err != nil {
		return r, nil, err
	}
	r = reply{kind: head.Kind, text: string(head.Text), aggregate: head.IsAggregate()}
	if head.Kind == resp.Null {
		r.text = strings.TrimSpace(string(buf[:len(buf)-len(rest)]))
	}
	if !r.aggregate {
		return r, rest, nil
	}
	count := head.Int
	if head.Kind == resp.Attribute {
		count++ // the reply that it describes
	}
	for range count {
		var item reply
		if item, rest, err = parseReply(rest); err != nil {
			return r, nil, err
		}
		r.items = append(r.items, item)
	}
	return r, rest, nil
}

// String is a one-line form in which different replies always differ.
func (r reply) String() string {
	switch {
	case r.aggregate:
		items := make([]string, len(r.items))
		for i, item := range r.items {
			items[i] = item.String()
		}
		return strings.TrimPrefix(string(r.kind), "*") + "[" + strings.Join(items, " ") + "]"
	case r.kind == resp.Null:
		return r.text
	case r.kind == resp.Bulk || r.kind == resp.Verbatim:
		return strings.TrimPrefix(string(r.kind), "$") + string(resp.AppendQuoted(nil, []byte(r.text)))
	default:
		return string(r.kind) + r.text
	}
}

// A way of comparing removes from a reply what may rightly differ between two servers.
type way func(reply) reply

var (
	digitRuns = regexp.MustCompile(`\d+`)
	decimals  = regexp.MustCompile(`^-?\d+\.\d+(e[-+]?\d+)?$`)
)

var ways = map[string]way{
	"sorted": sorted,
	"pairs":  func(r reply) reply { return sortedInGroups(r, 2) },
	"nested": func(r reply) reply { return withItems(r, sorted) },
	"digits": leaves(func(r reply) string { return digitRuns.ReplaceAllString(r.text, "N") }),
	"shape":  leaves(func(r reply) string { return kindOnly(r).text }),
	"kind":   kindOnly,
	"rounded": leaves(func(r reply) string {
		return decimals.ReplaceAllStringFunc(r.text, func(text string) string {
			f, _ := strconv.ParseFloat(text, 64)
			return strconv.FormatFloat(f, 'g', 6, 64)
		})
	}),
}

func sorted(r reply) reply {
	if r.kind == resp.Map {
		return sortedInGroups(r, 2)
	}
	return sortedInGroups(r, 1)
}

func sortedInGroups(r reply, size int) reply {
	if size > 1 && len(r.items) > 0 && r.kind != resp.Map && r.items[0].aggregate {
		size = 1 // RESP3 has already paired them
	}
	groups := slices.SortedFunc(slices.Chunk(r.items, size), func(a, b []reply) int {
		return slices.CompareFunc(a, b, func(a, b reply) int { return strings.Compare(a.String(), b.String()) })
	})
	r.items = slices.Concat(groups...)
	return r
}

func kindOnly(r reply) reply {
	if r.kind != resp.Failure && r.kind != resp.Null {
		r.text, r.items = "", nil
	}
	return r
}

func withItems(r reply, change way) reply {
	r.items = slices.Clone(r.items)
	for i, item := range r.items {
		r.items[i] = change(item)
	}
	return r
}

// leaves returns the way that rewrites the text of every value but the nulls.
func leaves(text func(reply) string) way {
	return func(r reply) reply {
		if r.aggregate {
			return withItems(r, leaves(text))
		}
		if r.kind != resp.Null {
			r.text = text(r)
		}
		return r
	}
}
