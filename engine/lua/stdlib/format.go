package stdlib

import (
	"math"
	"strconv"
	"strings"

	"github.com/redglass/redglass/engine/lua"
	"github.com/redglass/redglass/engine/lua/numeral"
)

// A directive is one conversion of C's printf. Its precision is -1 if none is given.
type directive struct {
	flags            string
	width, precision int
	verb             byte
}

func format(c lua.Call) int {
	result := lua.Buffer{VM: c.VM}
	for template, arg := c.Text(1), 1; ; {
		literal, rest, found := strings.Cut(template, "%")
		if result.Add(literal); !found {
			return c.Return(result.Value())
		}
		c.Spend(8)
		if template, found = strings.CutPrefix(rest, "%"); found {
			result.AddByte('%')
			continue
		}
		arg++
		c.Require(arg <= c.Count(), arg, "no value")
		var d directive
		template = d.parse(c, rest)
		d.write(c, &result, arg)
	}
}

func (d *directive) parse(c lua.Call, text string) (rest string) {
	const allFlags = "-+ #0"
	rest = strings.TrimLeft(text, allFlags)
	if d.flags = text[:len(text)-len(rest)]; len(d.flags) > len(allFlags) {
		c.Fail("invalid format (repeated flags)")
	}
	twoDigits := func() (n int) {
		for digits := 0; rest != "" && rest[0]-'0' <= 9; digits++ {
			if digits == 2 {
				c.Fail("invalid format (width or precision too long)")
			}
			n, rest = 10*n+int(rest[0]-'0'), rest[1:]
		}
		return n
	}
	d.width, d.precision = twoDigits(), -1
	if strings.HasPrefix(rest, ".") {
		rest = rest[1:]
		d.precision = twoDigits()
	}
	if rest != "" {
		d.verb, rest = rest[0], rest[1:]
	}
	return rest
}

func (d *directive) has(flag byte) bool { return strings.IndexByte(d.flags, flag) >= 0 }

func (d *directive) write(c lua.Call, result *lua.Buffer, arg int) {
	switch d.verb {
	case 'c':
		code := numeral.Truncate(c.Number(arg))
		result.Add(lua.CString(d.pad("", string([]byte{byte(code)}), false)))
	case 'd', 'i':
		n := numeral.Truncate(c.Number(arg))
		result.Add(d.integer(d.sign(n < 0), uint64(max(n, -n)), 10))
	case 'u':
		result.Add(d.integer("", numeral.Unsigned(c.Number(arg)), 10))
	case 'o':
		result.Add(d.integer("", numeral.Unsigned(c.Number(arg)), 8))
	case 'x', 'X':
		result.Add(d.inCase(d.integer("", numeral.Unsigned(c.Number(arg)), 16)))
	case 'e', 'E', 'f', 'g', 'G':
		result.Add(d.inCase(d.float(c.Number(arg))))
	case 'q':
		quote(result, c.Text(arg))
	case 's':
		result.Add(d.text(c.Text(arg)))
	default:
		c.Fail("invalid option '%" + lua.CString(string([]byte{d.verb})) + "' to 'format'")
	}
}

func (d *directive) inCase(text string) string {
	if d.verb < 'a' {
		return strings.ToUpper(text)
	}
	return text
}

func (d *directive) sign(negative bool) string {
	switch {
	case negative:
		return "-"
	case d.has('+'):
		return "+"
	case d.has(' '):
		return " "
	}
	return ""
}

func (d *directive) pad(prefix, body string, mayUseZeros bool) string {
	switch missing := max(d.width-len(prefix)-len(body), 0); {
	case d.has('-'):
		return prefix + body + strings.Repeat(" ", missing)
	case d.has('0') && mayUseZeros:
		return prefix + strings.Repeat("0", missing) + body
	default:
		return strings.Repeat(" ", missing) + prefix + body
	}
}

func (d *directive) text(text string) string {
	const passedWhole = 100 // Lua hands only shorter strings to printf
	if d.precision < 0 && len(text) >= passedWhole {
		return text
	}
	if d.precision >= 0 {
		text = text[:min(len(text), d.precision)]
	}
	return d.pad("", lua.CString(text), false)
}

func (d *directive) integer(prefix string, n uint64, base int) string {
	digits := ""
	if n != 0 || d.precision != 0 {
		digits = strconv.FormatUint(n, base)
	}
	digits = strings.Repeat("0", max(d.precision-len(digits), 0)) + digits
	if d.has('#') && base == 16 && n != 0 {
		prefix = "0x"
	} else if d.has('#') && base == 8 && !strings.HasPrefix(digits, "0") {
		prefix = "0"
	}
	return d.pad(prefix, digits, d.precision < 0)
}

func (d *directive) float(f float64) string {
	verb, precision := d.verb|('a'-'A'), d.precision
	if precision < 0 {
		precision = 6
	}
	finite := !math.IsInf(f, 0) && !math.IsNaN(f)
	digits := string(numeral.AppendC(nil, math.Abs(f), verb, precision))
	if d.has('#') && finite { // keeps the point, and for g the trailing zeros
		mantissa, _, _ := strings.Cut(digits, "e")
		exponent := digits[len(mantissa):]
		if !strings.Contains(mantissa, ".") {
			mantissa += "."
		}
		if verb == 'g' {
			significant := max(len(strings.TrimLeft(strings.Replace(mantissa, ".", "", 1), "0")), 1)
			mantissa += strings.Repeat("0", max(precision-significant, 0))
		}
		digits = mantissa + exponent
	}
	return d.pad(d.sign(math.Signbit(f)), digits, finite)
}

func quote(result *lua.Buffer, text string) {
	result.VM.Spend(len(text) / 4)
	result.AddByte('"')
	for i := range len(text) {
		switch b := text[i]; b {
		case '"', '\\', '\n':
			result.AddByte('\\')
			result.AddByte(b)
		case '\r':
			result.Add(`\r`)
		case 0:
			result.Add(`\000`)
		default:
			result.AddByte(b)
		}
	}
	result.AddByte('"')
}
