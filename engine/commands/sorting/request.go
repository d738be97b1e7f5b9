package sorting

import (
	"bytes"
	"errors"

	"github.com/redglass/redglass/engine/listpack"
	"github.com/redglass/redglass/engine/object"
	"github.com/redglass/redglass/engine/server"
)

// A request is the options of one SORT.
type request struct {
	by                      *pattern
	gets                    []pattern
	offset, count           int64
	descending, alpha, asIs bool
	destination             int // the position of the key to store in, or 0
}

func parse(c *server.Call) (r request, err error) {
	r.count = -1
	for i := 2; i < len(c.Args) && err == nil; i++ {
		switch left := len(c.Args) - i - 1; {
		case c.Is(i, "ASC"), c.Is(i, "DESC"):
			r.descending = c.Is(i, "DESC")
		case c.Is(i, "ALPHA"):
			r.alpha = true
		case c.Is(i, "LIMIT") && left >= 2:
			if r.offset, err = c.Int(i + 1); err == nil {
				r.count, err = c.Int(i + 2)
			}
			i += 2
		case c.Is(i, "STORE") && left >= 1 && c.Command.Flags&server.Write != 0:
			i++
			r.destination = i
		case c.Is(i, "BY") && left >= 1:
			i++
			by := newPattern(c.Args[i])
			if r.by = &by; by.varies {
				err = mayReadOtherKeys(c, "BY")
			} else {
				r.asIs = true
			}
		case c.Is(i, "GET") && left >= 1:
			i++
			r.gets, err = append(r.gets, newPattern(c.Args[i])), mayReadOtherKeys(c, "GET")
		default:
			err = server.ErrSyntax
		}
	}
	return r, err
}

func mayReadOtherKeys(c *server.Call, option string) error {
	if c.Server.Mode == "cluster" {
		return errors.New(option + " option of SORT denied in Cluster mode.")
	}
	if user := c.Client.User; user != nil && user.ReadsEveryKey != nil && !user.ReadsEveryKey(c.Command, c.Args) {
		return errors.New(option + " option of SORT denied due to insufficient ACL permissions.")
	}
	return nil
}

// window returns the part of n sorted elements that LIMIT selects.
func (r *request) window(n int) (from, to int) {
	from = int(min(max(r.offset, 0), int64(n)))
	if r.count < 0 {
		return from, n
	}
	return from, from + int(min(r.count, int64(n-from)))
}

// findKeys locates the source and the last destination. It passes over what follows the other options.
func findKeys(args [][]byte) []server.KeyRef {
	keys := []server.KeyRef{{Index: 1, Flags: readKey}}
	for i := 2; i+1 < len(args); i++ {
		switch {
		case server.Is(args[i], "LIMIT"):
			i += 2
		case server.Is(args[i], "GET"), server.Is(args[i], "BY"):
			i++
		case server.Is(args[i], "STORE") && server.Is(args[0], "SORT"):
			i++
			keys = append(keys[:1], server.KeyRef{Index: i, Flags: storeKey})
		}
	}
	return keys
}

// A pattern leads from an element to a value: "#" is the element itself, "weight_*" a string, and "user:*->age" a
// field of a hash.
type pattern struct {
	self, varies          bool
	prefix, suffix, field []byte
	key                   []byte
}

func newPattern(text []byte) pattern {
	p := pattern{self: string(text) == "#"}
	p.prefix, p.suffix, p.varies = bytes.Cut(text, []byte("*"))
	if suffix, field, _ := bytes.Cut(p.suffix, []byte("->")); len(field) > 0 {
		p.suffix, p.field = suffix, field
	}
	return p
}

func (p *pattern) lookUp(c *server.Call, element listpack.Value) (v listpack.Value, found bool) {
	if !p.varies {
		return element, p.self
	}
	p.key = append(element.AppendTo(append(p.key[:0], p.prefix...)), p.suffix...)
	switch e := c.Find(p.key, server.ToRead); {
	case e == nil:
	case p.field != nil && e.Value.Type() == object.TypeHash:
		f, found := e.Value.Hash().Get(p.field)
		return f.Value, found && (f.Deadline == 0 || f.Deadline >= c.Now())
	case p.field == nil && e.Value.Type() == object.TypeString:
		if e.Value.IsInt() {
			n, _ := e.Value.Int()
			return listpack.Int(n), true
		}
		return listpack.Value{Text: e.Value.SDS().Bytes()}, true
	}
	return v, false
}
