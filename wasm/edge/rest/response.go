package rest

import (
	"encoding/base64"

	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/wasm/edge/wire"
)

// maxJSON bounds the text of one response, in which a control character takes six bytes.
const maxJSON = 16 << 20

// An Encoder writes responses, and reuses its buffer from one to the next.
type Encoder struct {
	buf    []byte
	base64 bool
	// overflowed tells that a string of the present reply was left out.
	overflowed bool
}

// Respond answers a request with its replies, which are in RESP2. Those of a transaction are the one reply of EXEC.
func (e *Encoder) Respond(out *wire.Outbox, replies []byte, shape Shape, flags wire.Flags) {
	status := wire.StatusOK
	if resp.Kind(replies[0]) == resp.Failure && (shape == Single || shape == Transaction) {
		status, shape = wire.StatusBadRequest, Single
	}
	if shape == Raw || flags&wire.RESP2 != 0 {
		out.Reply(status, replies)
		return
	}
	e.base64 = flags&wire.Base64 != 0
	switch shape {
	case Single:
		if e.result(replies); e.overflowed {
			status = wire.StatusBadRequest
		}
	case Transaction:
		_, replies, _ = resp.ReadHead(replies)
		fallthrough
	default:
		for separator := byte('['); len(replies) > 0; separator = ',' {
			e.buf = append(e.buf, separator)
			replies = e.result(replies)
		}
		e.buf = append(e.buf, ']')
	}
	out.ReplyText(status, e.buf)
	e.buf = wire.Reuse(e.buf)
}

// Refuse answers with an error.
func Refuse(out *wire.Outbox, status int, err error) {
	out.Reply(status, appendError(nil, errorText(err)))
}

func errorText(err error) []byte { return []byte(server.ErrorText(err)) }

func appendError(dst, text []byte) []byte {
	return append(AppendString(append(dst, `{"error":`...), text), '}')
}

func (e *Encoder) result(replies []byte) (rest []byte) {
	const ok = "+OK\r\n"
	e.overflowed = false
	switch {
	case len(replies) >= len(ok) && string(replies[:len(ok)]) == ok:
		e.buf = append(e.buf, `{"result":"OK"}`...) // clients decode every other string, this one too inside an array
		return replies[len(ok):]
	case resp.Kind(replies[0]) == resp.Failure:
		failure, rest, _ := resp.ReadHead(replies)
		e.buf = appendError(e.buf, failure.Text)
		return rest
	}
	start := len(e.buf)
	e.buf = append(e.buf, `{"result":`...)
	rest = e.value(replies)
	if e.buf = append(e.buf, '}'); e.overflowed {
		e.buf = appendError(e.buf[:start], errorText(server.ErrReplyTooLarge))
	}
	return rest
}

// value recurses only as deep as a script may nest its reply.
func (e *Encoder) value(replies []byte) (rest []byte) {
	v, rest, _ := resp.ReadHead(replies) // the node writes only whole replies
	switch v.Kind {
	case resp.Null:
		e.buf = append(e.buf, "null"...)
	case resp.Integer:
		e.buf = append(e.buf, v.Text...)
	case resp.Array:
		e.buf = append(e.buf, '[')
		for i := range v.Int {
			if i > 0 {
				e.buf = append(e.buf, ',')
			}
			rest = e.value(rest)
		}
		e.buf = append(e.buf, ']')
	default:
		e.string(v.Text)
	}
	return rest
}

func (e *Encoder) string(text []byte) {
	switch {
	case len(e.buf)+e.longest(text) > maxJSON:
		e.overflowed = true
	case e.base64:
		e.buf = append(base64.StdEncoding.AppendEncode(append(e.buf, '"'), text), '"')
	default:
		e.buf = AppendString(e.buf, text)
	}
}

// longest bounds what text will take. Only a long text is worth a look at its bytes.
func (e *Encoder) longest(text []byte) int {
	const long, escape = 64 << 10, len(`\u0000`)
	if e.base64 {
		return base64.StdEncoding.EncodedLen(len(text))
	}
	if len(text) < long {
		return escape * len(text)
	}
	size := len(text)
	for _, c := range text {
		if c < ' ' {
			size += escape - 1
		} else if c >= 0x80 || c == '"' || c == '\\' {
			size += 2
		}
	}
	return size
}
