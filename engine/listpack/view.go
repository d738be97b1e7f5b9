package listpack

// An Entry is one entry taken apart. Head, Value.Text and Backlen are its bytes, in that order.
type Entry struct {
	Pos      int
	Encoding Encoding
	// Head opens with the encoding's tag bits. Its other bits are the integer, or the length of the string.
	Head    []byte
	Value   Value
	Backlen []byte
}

// Size returns the bytes that the entry takes.
func (e Entry) Size() int { return len(e.Head) + len(e.Value.Text) + len(e.Backlen) }

// Entry takes apart the entry at pos.
func (lp *Listpack) Entry(pos int) Entry {
	b := lp.Bytes()[pos:]
	v, size := decode(b)
	e := encodingOf(b[0])
	return Entry{pos, e, b[:e.headSize()], v, b[e.headSize()+len(v.Text) : size]}
}

// IndexOf returns how many entries lie before pos.
func (lp *Listpack) IndexOf(pos int) int { return lp.Len() - lp.countFrom(pos) }

// A Role is what one byte is for.
type Role int

// The roles, in the order in which they occur.
const (
	RoleTotalBytes Role = iota
	RoleCount
	RoleEncoding // an entry's first byte, which in the short encodings also holds part or all of its number
	RoleLength
	RoleInteger
	RoleText
	RoleBacklen
	RoleTerminator
)

// Role returns what the entry's i-th byte is for.
func (e Entry) Role(i int) Role {
	switch {
	case i == 0:
		return RoleEncoding
	case i >= e.Size()-len(e.Backlen):
		return RoleBacklen
	case i >= len(e.Head):
		return RoleText
	case e.Encoding.IsString():
		return RoleLength
	}
	return RoleInteger
}

// RoleAt returns what the byte at offset is for, and the position of its entry or None.
func (lp *Listpack) RoleAt(offset int) (role Role, pos int) {
	switch {
	case offset < countOffset:
		return RoleTotalBytes, None
	case offset < HeaderSize:
		return RoleCount, None
	case offset == lp.end():
		return RoleTerminator, None
	}
	for pos = HeaderSize; pos+sizeAt(lp.Bytes(), pos) <= offset; {
		pos += sizeAt(lp.Bytes(), pos)
	}
	return lp.Entry(pos).Role(offset - pos), pos
}
