package resp

import (
	"bytes"
	"errors"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// parseInPieces moves the buffer between pieces, as a connection does.
func parseInPieces(stream []byte, piece int) (commands [][][]byte, err error) {
	var parser RequestParser
	var buf []byte
	for chunk := range slices.Chunk(stream, piece) {
		for buf = slices.Concat(buf, chunk); ; {
			args, n, err := parser.Next(buf, &RequestLimits{Args: math.MaxInt32, BulkBytes: 1 << 20})
			if err != nil {
				return commands, err
			}
			if n == 0 {
				break
			}
			commands, buf = append(commands, CloneArgs(args)), buf[n:]
		}
	}
	return commands, nil
}

func TestCommandsSurviveBothFormsAndAnySplit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		args := rapid.SliceOfN(rapid.SliceOfN(rapid.Byte(), 0, 120), 1, 12).Draw(t, "args")
		stream := AppendCommand(nil, args...)
		for _, arg := range args {
			stream = append(AppendQuoted(stream, arg), ' ')
		}
		commands, err := parseInPieces(append(stream, "\r\n"...), rapid.IntRange(1, 300).Draw(t, "piece"))
		if err != nil || len(commands) != 2 {
			t.Fatalf("%d commands, %v", len(commands), err)
		}
		for _, got := range commands {
			if !slices.EqualFunc(got, args, bytes.Equal) {
				t.Fatalf("got %q", got)
			}
		}
	})
}

func TestGarbageReadsTheSameHoweverItIsSplit(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"*", "$", "1", "2", "0", "-", "\r\n", "\r", "\n", "a", `"`, "'", `\`, " ", "%", "|", ":"})
	rapid.Check(t, func(t *rapid.T) {
		stream := []byte(strings.Join(rapid.SliceOfN(pieces, 1, 40).Draw(t, "stream"), ""))
		whole, wholeErr := parseInPieces(stream, len(stream))
		split, splitErr := parseInPieces(stream, 1)
		if !reflect.DeepEqual(whole, split) || !errors.Is(wholeErr, splitErr) {
			t.Fatalf("%q, %v but %q, %v", whole, wholeErr, split, splitErr)
		}
		if _, rest, err := ReadValue(stream); err == nil && len(rest) >= len(stream) {
			t.Fatal("a reply took no bytes")
		}
	})
}

func TestBadRequestsGetRedisErrors(t *testing.T) {
	for stream, want := range map[string]string{
		"*3000000000\r\n":                         "invalid multibulk length",
		"*1\r\n$-1\r\n":                           "invalid bulk length",
		"*1\r\n$2000000\r\n":                      "invalid bulk length",
		"*1\r\nfoo\r\n":                           "expected '$', got 'f'",
		"set \"a\"b\r\n":                          "unbalanced quotes in request",
		strings.Repeat("a", MaxLineBytes+1):       "too big inline request",
		"*" + strings.Repeat("1", MaxLineBytes+1): "too big mbulk count string",
	} {
		if _, err := parseInPieces([]byte(stream), len(stream)); err == nil || err.Error() != "ERR Protocol error: "+want {
			t.Errorf("%.20q: %v, want %s", stream, err, want)
		}
	}
}

func TestLateHeadersNest(t *testing.T) {
	w := Writer{RESP3: true}
	outer := w.Begin()
	inner := w.Field("digits").Begin()
	for i := range 12 {
		w.Int(i)
	}
	w.EndSet(inner, 12)
	w.EndMap(outer, 1)
	v, rest, err := ReadValue(w.Buf)
	if err != nil || len(rest) > 0 || v.Kind != Map || v.Items[1].Kind != Set || v.Items[1].Items[11].Int != 11 {
		t.Fatalf("%q: %v", w.Buf, err)
	}
}

func TestLineBreaksCannotForgeAReply(t *testing.T) {
	var w Writer
	if w.Error("ERR a\r\n+OK"); string(w.Buf) != "-ERR a  +OK\r\n" {
		t.Fatalf("%q", w.Buf)
	}
}

func TestDeepRepliesAreRefused(t *testing.T) {
	if _, _, err := ReadValue(bytes.Repeat([]byte("*1\r\n"), 100_000)); !errors.Is(err, ErrMalformed) {
		t.Fatal(err)
	}
}
