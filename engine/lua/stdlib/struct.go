package stdlib

import (
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/redglass/redglass/engine/lua"
	"github.com/redglass/redglass/engine/lua/numeral"
)

func structLibrary() lua.Library {
	return lua.Library{lua.Func("pack", structPack), lua.Func("unpack", structUnpack), lua.Func("size", structSize)}
}

// A member is one field of a struct format.
type member struct {
	code            byte
	size, alignment int
	bigEndian       bool
}

// members reads the format in argument 1.
func members(c lua.Call) iter.Seq[member] {
	const maxIntegerSize, nativeAlignment = 32, 8
	format := lua.CString(c.Text(1))
	count := func(otherwise int) (n int) {
		if format == "" || format[0]-'0' > 9 {
			return otherwise
		}
		for ; format != "" && format[0]-'0' <= 9; format = format[1:] {
			if n = 10*n + int(format[0]-'0'); n > math.MaxInt32 {
				c.Fail("integral size overflow")
			}
		}
		return n
	}
	return func(yield func(member) bool) {
		c.Spend(len(format))
		for m := (member{alignment: 1}); format != ""; {
			switch m.code, format = format[0], format[1:]; m.code {
			case ' ':
				continue
			case '<', '>':
				m.bigEndian = m.code == '>'
				continue
			case '!':
				if m.alignment = count(nativeAlignment); m.alignment == 0 || m.alignment&(m.alignment-1) != 0 {
					c.Fail("alignment " + lua.Number(m.alignment).String() + " is not a power of 2")
				}
				continue
			case 'i', 'I':
				if m.size = count(4); m.size > maxIntegerSize {
					c.Fail("integral size " + lua.Number(m.size).String() + " is larger than limit of 32")
				}
			case 'c':
				m.size = count(1)
			default:
				i := strings.IndexByte("sxbBhHflLTd", m.code)
				if i < 0 {
					c.BadArg(1, "invalid format option '"+string([]byte{m.code})+"'")
				}
				m.size = [...]int{0, 1, 1, 1, 2, 2, 4, 8, 8, 8, 8}[i]
			}
			if !yield(m) {
				return
			}
		}
	}
}

func (m member) padding(offset int) int {
	if m.size == 0 || m.code == 'c' {
		return 0
	}
	unit := min(m.size, m.alignment)
	return (unit - offset&(unit-1)) & (unit - 1)
}

func (m member) encode(f float64) []byte {
	bits := numeral.Unsigned(f)
	switch m.code {
	case 'f':
		bits = uint64(math.Float32bits(float32(f)))
	case 'd':
		bits = math.Float64bits(f)
	}
	encoded := make([]byte, m.size)
	for i := range encoded {
		encoded[i] = byte(bits >> (8 * i))
	}
	if m.bigEndian {
		slices.Reverse(encoded)
	}
	return encoded
}

func (m member) decode(data string) float64 {
	var bits uint64
	for i := range m.size {
		if !m.bigEndian {
			i = m.size - 1 - i
		}
		bits = bits<<8 | uint64(data[i])
	}
	switch unused := max(64-8*m.size, 0); {
	case m.code == 'f':
		return float64(math.Float32frombits(uint32(bits)))
	case m.code == 'd':
		return math.Float64frombits(bits)
	case m.code >= 'a':
		return float64(int64(bits<<unused) >> unused)
	}
	return float64(bits)
}

func structPack(c lua.Call) int {
	result, arg := lua.Buffer{VM: c.VM}, 2
	c.Text(1)
	c.Push(lua.Nil) // so that a missing argument is reported as nil, as in Redis
	for m := range members(c) {
		result.Add(strings.Repeat("\x00", m.padding(len(result.Bytes))))
		switch m.code {
		case 'x':
			result.AddByte(0)
			continue
		case 'c', 's':
			text := c.Text(arg)
			if m.size > 0 {
				c.Require(len(text) >= m.size, arg+1, "string too short")
				text = text[:m.size]
			}
			if result.Add(text); m.code == 's' {
				result.AddByte(0)
			}
		default:
			result.Add(string(m.encode(c.Number(arg))))
		}
		arg++
	}
	return c.Return(result.Value())
}

func structUnpack(c lua.Call) int {
	fields, data, pos, args := members(c), c.Text(2), c.IntOr(3, 1)-1, c.Count()
	c.Require(pos >= 0, 3, "offset must be 1 or greater")
	for m := range fields {
		pos += m.padding(pos)
		if m.code == 'c' && m.size == 0 { // the value before it is its length
			if c.Count() == args {
				c.Fail("format 'c0' needs a previous size")
			}
			size, ok := c.ToNumber(c.Pop())
			if !ok {
				c.Fail("format 'c0' needs a previous size")
			}
			m.size = int(numeral.Truncate(size))
		}
		c.Require(m.size >= 0 && m.size <= len(data)-pos, 2, "data string too short")
		if !c.HasRoom(2) {
			c.Fail("stack overflow (too many results)")
		}
		switch m.code {
		case 'x':
		case 'c':
			c.Push(c.Substring(data[pos : pos+m.size]))
		case 's':
			text, _, terminated := strings.Cut(data[pos:], "\x00")
			if !terminated {
				c.Fail("unfinished string in data")
			}
			c.Push(c.Substring(text))
			m.size = len(text) + 1
		default:
			c.Push(lua.Number(m.decode(data[pos:])))
		}
		pos += m.size
	}
	c.Push(lua.Number(pos + 1))
	return c.Count() - args
}

func structSize(c lua.Call) int {
	size := 0
	for m := range members(c) {
		c.Require(m.code != 's', 1, "option 's' has no fixed size")
		c.Require(m.code != 'c' || m.size > 0, 1, "option 'c0' has no fixed size")
		size += m.padding(size) + m.size
	}
	return c.ReturnInt(size)
}
