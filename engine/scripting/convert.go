package scripting

import (
	"strings"

	"github.com/redglass/redglass/engine/lua"
	"github.com/redglass/redglass/engine/lua/numeral"
	"github.com/redglass/redglass/engine/resp"
)

// The fields by which a table stands for a kind of reply.
const (
	errorField     = "err"
	statusField    = "ok"
	doubleField    = "double"
	bigNumberField = "big_number"
	verbatimField  = "verbatim_string"
	mapField       = "map"
	setField       = "set"
	// countedField marks an error that is in the statistics already.
	countedField = "ignore_error_stats_update"
)

// maxReplyDepth ends a reply that nests without end, such as a table that holds itself.
const maxReplyDepth = 1000

// errorTable takes the text of an error reply. A single word is taken as a message that lacks its code.
func errorTable(c lua.Call, text string) *lua.Table {
	if !strings.Contains(text, " ") {
		text = "ERR " + text
	}
	return c.NewRecord(errorField, c.Substring(strings.TrimRight(text, "\r\n")))
}

func countedError(c lua.Call, text string) lua.Value {
	t := errorTable(c, text)
	lua.Define(t, countedField, lua.Bool(true))
	return t
}

// A replyReader turns a command's reply into a Lua value.
type replyReader struct {
	lua.Call
	rest  []byte
	resp3 bool
	ok    *lua.Table
}

func (r *replyReader) value() lua.Value {
	head, rest, _ := resp.ReadHead(r.rest) // a command that wrote nothing reads as null
	r.rest = rest
	r.Spend(2)
	switch head.Kind {
	case resp.Bulk:
		return r.NewString(head.Text)
	case resp.Integer:
		return lua.Number(head.Int)
	case resp.Boolean:
		return lua.Bool(head.Int != 0)
	case resp.Status:
		if string(head.Text) == "OK" {
			return r.LazyCopy(r.ok)
		}
		return r.NewRecord(statusField, r.NewString(head.Text))
	case resp.Failure:
		return countedError(r.Call, string(head.Text))
	case resp.Double:
		f, _ := numeral.Parse(string(head.Text))
		return r.NewRecord(doubleField, lua.Number(f))
	case resp.BigNumber:
		return r.NewRecord(bigNumberField, r.NewString(head.Text))
	case resp.Verbatim:
		parts := r.NewRecord("string", r.NewString(head.Text[len("txt:"):]))
		lua.Define(parts, "format", r.NewString(head.Text[:len("txt")]))
		return r.NewRecord(verbatimField, parts)
	case resp.Array, resp.Push:
		return r.list(int(head.Int))
	case resp.Set:
		return r.NewRecord(setField, r.table(int(head.Int), func() lua.Value { return lua.Bool(true) }))
	case resp.Map:
		return r.NewRecord(mapField, r.table(int(head.Int/2), r.value))
	case resp.Attribute:
		r.list(int(head.Int))
		return r.value()
	}
	if r.resp3 {
		return lua.Nil
	}
	return lua.Bool(false)
}

// A table is on the stack while it is filled, so that it counts as memory in use.
func (r *replyReader) list(count int) lua.Value {
	t := r.NewTable(count, 0)
	r.Push(t)
	for i := range count {
		r.SetItem(t, i+1, r.value())
	}
	return r.Pop()
}

func (r *replyReader) table(count int, value func() lua.Value) lua.Value {
	t := r.NewTable(0, 1)
	r.Push(t)
	for range count {
		r.RawSet(t, r.value(), value())
	}
	return r.Pop()
}

// writeError writes an error that came from the Lua value.
func (e *Engine) writeError(w *resp.Writer, text string, from lua.Value) {
	w.Error(text)
	e.run.call.MarkFailed()
	if t, ok := from.(*lua.Table); !ok || !lua.IsTrue(lua.Field(t, countedField)) {
		e.server.Stats.CountError(text)
	}
}

// writeValue turns a script's result into its reply.
func (e *Engine) writeValue(c lua.Call, value lua.Value, depth int) {
	w := &e.reply
	c.Spend(2)
	c.Hold(2 * len(w.Buf)) // it is copied once more
	switch v := value.(type) {
	case lua.String:
		c.Spend(len(v) / 64)
		w.BulkString(string(v))
	case lua.Number:
		w.Int64(numeral.Truncate(float64(v)))
	case lua.Bool:
		switch truth := bool(v); {
		case e.client.RESP3():
			w.Bool(truth)
		case truth:
			w.Int(1)
		default:
			w.Null()
		}
	case *lua.Table:
		if depth == maxReplyDepth {
			e.writeError(w, "ERR reached lua stack limit", nil)
		} else if !e.writeScalar(v) {
			e.writeAggregate(c, v, depth+1)
		}
	default:
		w.Null()
	}
}

func textField(t *lua.Table, name string) (string, bool) {
	text, ok := lua.Field(t, name).(lua.String)
	return string(text), ok
}

// writeScalar reports whether the table stands for a single value, and then writes that.
func (e *Engine) writeScalar(t *lua.Table) bool {
	w := &e.reply
	if text, ok := textField(t, errorField); ok {
		e.writeError(w, strings.TrimRight(lua.CString(text), "\r\n"), t)
		return true
	}
	if text, ok := textField(t, statusField); ok {
		w.Status(lua.CString(text))
		return true
	}
	if f, ok := lua.Field(t, doubleField).(lua.Number); ok {
		w.Double(float64(f))
		return true
	}
	if digits, ok := textField(t, bigNumberField); ok {
		w.BigNumber([]byte(strings.NewReplacer("\r", " ", "\n", " ").Replace(digits)))
		return true
	}
	parts, ok := lua.Field(t, verbatimField).(*lua.Table)
	if !ok {
		return false
	}
	format, hasFormat := textField(parts, "format")
	text, hasText := textField(parts, "string")
	if hasFormat && hasText {
		w.Verbatim((lua.CString(format) + "   ")[:len("txt")], []byte(text))
	}
	return hasFormat && hasText
}

func (e *Engine) writeAggregate(c lua.Call, t *lua.Table, depth int) {
	pairs, isMap := lua.Field(t, mapField).(*lua.Table)
	if !isMap {
		pairs, _ = lua.Field(t, setField).(*lua.Table)
	}
	count := 0
	if pairs == nil {
		for lua.Item(t, count+1) != lua.Nil {
			count++
		}
		e.reply.Array(count)
		for i := range count {
			e.writeValue(c, lua.Item(t, i+1), depth)
		}
		return
	}
	for range c.Pairs(pairs) {
		count++
	}
	if isMap {
		e.reply.Map(count)
	} else {
		e.reply.Set(count)
	}
	for key, value := range c.Pairs(pairs) {
		if e.writeValue(c, key, depth); isMap {
			e.writeValue(c, value, depth)
		}
	}
}
