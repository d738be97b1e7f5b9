package share

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"encoding/binary"
	"io"
	"math"
	"strconv"
	"strings"
)

// version opens every token. Links live on in slides and blogs, so each version that was ever written stays readable.
const version = 1

// Encode returns a world as a token: the version, a dot, and its fields compressed, in URL-safe base64.
func Encode(w World) (string, error) {
	b := append(appendText(nil, w.Kind), w.Seed[:]...)
	b = binary.AppendVarint(b, w.Start)
	b = appendText(appendCount(appendCount(b, w.Step.Scene), w.Step.Frame), w.Step.View)
	b = appendCount(b, len(w.Inputs))
	at := int64(0)
	for _, in := range w.Inputs {
		b = appendText(appendCount(appendText(binary.AppendVarint(b, in.At-at), in.Verb), in.N), in.Text)
		at = in.At
	}
	if len(b) > MaxBytes || len(w.Inputs) > MaxInputs {
		return "", Oversized
	}
	return pack(b), nil
}

func pack(fields []byte) string {
	var packed bytes.Buffer
	z := zlib.NewWriter(&packed)
	_, _ = z.Write(fields) // a Buffer takes every write
	_ = z.Close()
	return strconv.Itoa(version) + "." + base64.RawURLEncoding.EncodeToString(packed.Bytes())
}

func appendCount(b []byte, n int) []byte { return binary.AppendVarint(b, int64(n)) }

func appendText(b []byte, text string) []byte { return append(appendCount(b, len(text)), text...) }

// Decode undoes Encode. Its error is a [Fault].
func Decode(token string) (w World, err error) {
	fields, err := unpack(token)
	if err != nil {
		return w, err
	}
	r := reader{rest: fields}
	w.Kind = r.text()
	copy(w.Seed[:], r.take(len(w.Seed)))
	w.Start = r.number(0, MaxTime)
	w.Step = Step{r.count(), r.count(), r.text()}
	inputs, at := r.count(), int64(0)
	if inputs > MaxInputs {
		return World{}, Oversized
	}
	for range inputs {
		at += r.number(-at, MaxTime-at)
		w.Inputs = append(w.Inputs, Input{at, r.text(), r.count(), r.text()})
	}
	if r.failed || len(r.rest) > 0 || strings.Trim(w.Kind, "abcdefghijklmnopqrstuvwxyz0123456789-/") != "" {
		return World{}, Broken
	}
	return w, nil
}

func unpack(token string) ([]byte, error) {
	// A link in a sentence picks up the punctuation after it.
	head, body, found := strings.Cut(strings.TrimRight(token, ".,;:!?)]>\"'。，）"), ".")
	switch n, _ := strconv.Atoi(head); {
	case found && n > version:
		return nil, Newer
	case n != version:
		return nil, Broken
	case len(body) > 2*MaxBytes:
		return nil, Oversized
	}
	z, err := zlib.NewReader(base64.NewDecoder(base64.RawURLEncoding, strings.NewReader(body)))
	if err != nil {
		return nil, Broken
	}
	switch fields, err := io.ReadAll(io.LimitReader(z, MaxBytes+1)); {
	case err != nil:
		return nil, Broken
	case len(fields) > MaxBytes:
		return nil, Oversized
	default:
		return fields, nil
	}
}

// A reader gives zeros once it has failed.
type reader struct {
	rest   []byte
	failed bool
}

func (r *reader) take(n int) (taken []byte) {
	if r.failed = r.failed || n > len(r.rest); !r.failed {
		taken, r.rest = r.rest[:n], r.rest[n:]
	}
	return taken
}

func (r *reader) number(least, most int64) int64 {
	n, size := binary.Varint(r.rest)
	if r.failed = r.failed || size <= 0 || n < least || n > most; r.failed {
		return 0
	}
	r.take(size)
	return n
}

func (r *reader) count() int { return int(r.number(0, math.MaxInt32)) }

func (r *reader) text() string { return string(r.take(r.count())) }
