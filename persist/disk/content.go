package disk

import "slices"

// chunkBytes bounds what an append may have to move, so that a growing file never stalls its node.
const chunkBytes = 1 << 20

// A content is the bytes of a file. Its slices are only ever appended to, so copies may share them.
type content struct {
	full [][]byte
	last []byte
	size int
}

func contentOf(data []byte) content { return content{last: slices.Clip(data), size: len(data)} }

func (c *content) append(data []byte) {
	if len(c.last) >= chunkBytes {
		c.full, c.last = append(c.full, c.last), nil
	}
	c.last, c.size = append(c.last, data...), c.size+len(data)
}

// fork returns a copy that may be appended to as well.
func (c *content) fork() content { return content{slices.Clip(c.full), slices.Clip(c.last), c.size} }

func (c *content) clone() []byte { return slices.Concat(append(slices.Clip(c.full), c.last)...) }

// bytes joins the chunks, once.
func (c *content) bytes() []byte {
	if len(c.full) > 0 {
		*c = contentOf(c.clone())
	}
	return c.last
}
