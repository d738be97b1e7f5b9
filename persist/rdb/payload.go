package rdb

import (
	"encoding/binary"
	"errors"

	"github.com/redglass/redglass/engine/object"
)

// A payload is what DUMP and FUNCTION DUMP return: records, then the format's version and a checksum.
const payloadFooterSize = 2 + checksumSize

// The ways in which a payload can be wrong, apart from an [Error] in its content, as Redis tells them to clients.
var (
	ErrFooter        = errors.New("DUMP payload version or checksum are wrong")
	ErrNotFunction   = errors.New("given type is not a function")
	ErrFunctionDraft = errors.New("Pre-GA function format not supported")
)

func (w *Writer) seal(version uint16) []byte {
	w.Buf = binary.LittleEndian.AppendUint16(w.Buf, version)
	return binary.LittleEndian.AppendUint64(w.Buf, checksum(0, w.Buf))
}

func unseal(payload []byte) (body []byte, version int, err error) {
	if len(payload) < payloadFooterSize {
		return nil, 0, ErrFooter
	}
	end, summed := len(payload)-payloadFooterSize, len(payload)-checksumSize
	version = int(binary.LittleEndian.Uint16(payload[end:]))
	if !isKnown(version) || checksum(0, payload[:summed]) != binary.LittleEndian.Uint64(payload[summed:]) {
		return nil, 0, ErrFooter
	}
	return payload[:end], version, nil
}

// Dump returns the payload of DUMP for a value. It is good until the Writer's next use.
func (w *Writer) Dump(o *object.Object) []byte {
	tag := TagOf(o)
	w.Buf = append(w.Buf[:0], byte(tag))
	Finish(w.value(tag, o))
	if tag > TagStream3 {
		return w.seal(fieldTTLVersion)
	}
	return w.seal(Version)
}

// Restore undoes [Writer.Dump].
func Restore(payload []byte, env *object.Env) (object.Object, error) {
	body, version, err := unseal(payload)
	if err != nil {
		return object.Object{}, err
	}
	v := values{reader{data: body}, env, version}
	tag := Tag(v.byte())
	if !v.knows(tag) {
		return object.Object{}, &Error{0, "unknown type of value"}
	}
	o, empty := v.value(tag)
	if empty {
		v.fail("the value is empty")
	}
	return o, v.failure()
}

// DumpFunctions returns the payload of FUNCTION DUMP for the sources of some libraries.
func DumpFunctions(sources [][]byte) []byte {
	w := Writer{Compress: true}
	for _, source := range sources {
		w.Function(source)
	}
	return w.seal(Version)
}

// RestoreFunctions undoes [DumpFunctions]. The sources may point into the payload.
func RestoreFunctions(payload []byte) (sources [][]byte, err error) {
	body, _, err := unseal(payload)
	if err != nil {
		return nil, err
	}
	r := reader{data: body}
	for r.left() > 0 {
		switch Tag(r.byte()) {
		case TagFunction:
			sources = append(sources, r.string())
		case tagFunctionDraft:
			return nil, ErrFunctionDraft
		default:
			return nil, ErrNotFunction
		}
	}
	return sources, r.failure()
}
