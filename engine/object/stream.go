package object

import "github.com/redglass/redglass/engine/stream"

// FromStream wraps a stream.
func FromStream(s *stream.Stream) Object { return wrap(TypeStream, s) }

// Stream unwraps a stream.
func (o *Object) Stream() *stream.Stream { return unwrap[stream.Stream](TypeStream, o) }
