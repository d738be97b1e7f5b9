// Package rest is the Upstash REST protocol: HTTP requests to commands in RESP, and replies in RESP to JSON.
package rest

import (
	"bytes"
	"errors"
	"net/url"
	"strings"

	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/wasm/edge/wire"
)

// A Shape is what a request holds, which decides the form of its response.
type Shape uint8

// The shapes.
const (
	Single Shape = iota
	Pipeline
	Transaction
	// Raw is commands and replies in RESP, as they pass between the Worker and its objects.
	Raw
)

// TokenParameter carries the token for clients that cannot set a header.
const TokenParameter = "_token"

// A Parser reads requests, and reuses its buffers from one to the next.
type Parser struct {
	json     jsonReader
	commands []byte
}

// Parse returns the commands of a request whose path and query are target. They are good until the next call.
func (p *Parser) Parse(target string, body []byte, flags wire.Flags) (commands []byte, shape Shape, err error) {
	path, query, _ := strings.Cut(target, "?")
	switch path {
	case "/":
		commands, err = p.json.single(wire.Reuse(p.commands), body)
	case "/pipeline", "/pipeline/":
		shape = Pipeline
		commands, err = p.json.batch(wire.Reuse(p.commands), body)
	case "/multi-exec", "/multi-exec/":
		shape = Transaction
		commands, err = p.json.batch(wire.Reuse(p.commands), body)
	default:
		var args []string
		args, err = pathCommand(path, body, query)
		commands = resp.AppendCommand(wire.Reuse(p.commands), args...)
	}
	p.commands = wire.Reuse(commands)
	if flags&wire.RESP2 != 0 && (flags&wire.Base64 != 0 || shape == Transaction) {
		err = errors.New("the resp2 format goes with neither base64 nor /multi-exec")
	}
	return commands, shape, err
}

// Words returns the decoded segments of a target's path.
func Words(target string) (words []string, err error) {
	path, _, _ := strings.Cut(target, "?")
	for segment := range strings.SplitSeq(strings.TrimPrefix(path, "/"), "/") {
		word, err := url.PathUnescape(segment)
		if err != nil {
			return nil, err
		}
		words = append(words, word)
	}
	return words, nil
}

// pathCommand takes the path's segments, then the body if there is one, then the names and values in the query.
func pathCommand(path string, body []byte, query string) ([]string, error) {
	args, err := Words(path)
	if err != nil {
		return nil, err
	}
	if len(body) > 0 {
		args = append(args, string(body))
	}
	for pair := range strings.SplitSeq(query, "&") {
		if pair == "" {
			continue
		}
		words := strings.SplitN(pair, "=", 2)
		for i, word := range words {
			if words[i], err = url.QueryUnescape(word); err != nil {
				return nil, err
			}
		}
		if words[0] != TokenParameter {
			args = append(args, words...)
		}
	}
	return args, nil
}

// AppendEvents turns what a subscriber or a monitor was sent into server-sent events, one line to each.
// Line breaks are written as \n and \r, since Upstash's client would read what follows one as a message of its own.
func AppendEvents(dst, output []byte) []byte {
	for len(output) > 0 {
		var message resp.Value
		message, output, _ = resp.ReadValue(output) // the node writes only whole replies
		fields := message.Items
		if !message.IsAggregate() {
			fields = []resp.Value{message}
		}
		dst = append(dst, "data: "...)
		for i, field := range fields {
			if i > 0 {
				dst = append(dst, ',')
			}
			text := bytes.ReplaceAll(field.Text, []byte("\n"), []byte(`\n`))
			dst = append(dst, bytes.ReplaceAll(text, []byte("\r"), []byte(`\r`))...)
		}
		dst = append(dst, "\n\n"...)
	}
	return dst
}
