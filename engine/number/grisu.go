package number

import (
	"math"
	"math/bits"
)

// grisu2 returns a decimal, significand × 10^scale, that reads back as the positive finite number f.
//
// This is Florian Loitsch's Grisu2 ("Printing Floating-Point Numbers Quickly and Accurately with Integers", 2010).
// It works in 64 bits and keeps clear of its own rounding error, so now and then it gives other digits than the
// shortest and closest ones that strconv finds. Redis uses it, and clients see those digits.
func grisu2(f float64) (significand uint64, scale int) {
	low, value, high, exponent := neighbourhood(f)
	power, powerExponent, decimalExponent := powerOfTenFor(exponent)
	low, value, high = mulRounded(low, power)+1, mulRounded(value, power), mulRounded(high, power)-1

	// The three are now fixed-point numbers. Take digits from high until what is left out is within the slack.
	point := uint(-(exponent + powerExponent + 64))
	one := uint64(1) << point
	slack, excess := high-low, high-value
	whole, rest, unit := high>>point, high&(one-1), one
	significand, scale = whole, -decimalExponent
	for divisor := uint64(10); divisor <= whole; divisor *= 10 {
		dropped := whole%divisor<<point + high&(one-1)
		if dropped > slack {
			break
		}
		significand, scale, rest, unit = significand/10, scale+1, dropped, divisor<<point
	}
	for more := rest > slack; more; more = rest >= slack {
		rest, slack, excess = rest*10, slack*10, excess*10
		significand, rest, scale = significand*10+rest>>point, rest&(one-1), scale-1
	}

	// Lower the last digit for as long as that comes closer to the value.
	for rest < excess && slack-rest >= unit && (rest+unit < excess || excess-rest > rest+unit-excess) {
		significand, rest = significand-1, rest+unit
	}
	return significand, scale
}

// neighbourhood returns f and the points halfway to the doubles on either side, all as multiples of 2^exponent.
func neighbourhood(f float64) (low, value, high uint64, exponent int) {
	const hiddenBit, bias = 1 << 52, 1075
	raw := math.Float64bits(f)
	value, exponent = raw%hiddenBit, 1-bias
	if raw >= hiddenBit {
		value, exponent = value+hiddenBit, int(raw/hiddenBit)-bias
	}
	shift := bits.LeadingZeros64(value)
	above := uint64(1) << (shift - 1)
	below := above
	if value == hiddenBit { // doubles are twice as dense below a power of two
		below /= 2
	}
	value <<= shift
	return value - below, value, value + above, exponent - shift
}

// powerOfTenFor returns 10^decimalExponent as power × 2^powerExponent, chosen so that multiplying a 64-bit multiple
// of 2^exponent by it leaves 32 to 60 bits after the point.
func powerOfTenFor(exponent int) (power uint64, powerExponent, decimalExponent int) {
	const log10Of2, log2Of10 = 0.30102999566398114, 217706 // the latter in units of 2^-16
	i := (int(float64(-(exponent+len(powersOfTen)))*log10Of2) - firstPower) / powerStep
	for {
		decimalExponent = firstPower + i*powerStep
		powerExponent = decimalExponent*log2Of10>>16 - 63
		switch point := -(exponent + powerExponent + 64); {
		case point > 60:
			i++
		case point < 32:
			i--
		default:
			return powersOfTen[i], powerExponent, decimalExponent
		}
	}
}

// mulRounded returns the top 64 bits of a × b.
func mulRounded(a, b uint64) uint64 {
	hi, lo := bits.Mul64(a, b)
	return hi + lo>>63
}

const firstPower, powerStep = -348, 8

// powersOfTen holds the top 64 bits, rounded, of 10^-348, 10^-340, … 10^340.
var powersOfTen = [...]uint64{
	0xfa8fd5a0081c0288, 0xbaaee17fa23ebf76, 0x8b16fb203055ac76, 0xcf42894a5dce35ea, 0x9a6bb0aa55653b2d,
	0xe61acf033d1a45df, 0xab70fe17c79ac6ca, 0xff77b1fcbebcdc4f, 0xbe5691ef416bd60c, 0x8dd01fad907ffc3c,
	0xd3515c2831559a83, 0x9d71ac8fada6c9b5, 0xea9c227723ee8bcb, 0xaecc49914078536d, 0x823c12795db6ce57,
	0xc21094364dfb5637, 0x9096ea6f3848984f, 0xd77485cb25823ac7, 0xa086cfcd97bf97f4, 0xef340a98172aace5,
	0xb23867fb2a35b28e, 0x84c8d4dfd2c63f3b, 0xc5dd44271ad3cdba, 0x936b9fcebb25c996, 0xdbac6c247d62a584,
	0xa3ab66580d5fdaf6, 0xf3e2f893dec3f126, 0xb5b5ada8aaff80b8, 0x87625f056c7c4a8b, 0xc9bcff6034c13053,
	0x964e858c91ba2655, 0xdff9772470297ebd, 0xa6dfbd9fb8e5b88f, 0xf8a95fcf88747d94, 0xb94470938fa89bcf,
	0x8a08f0f8bf0f156b, 0xcdb02555653131b6, 0x993fe2c6d07b7fac, 0xe45c10c42a2b3b06, 0xaa242499697392d3,
	0xfd87b5f28300ca0e, 0xbce5086492111aeb, 0x8cbccc096f5088cc, 0xd1b71758e219652c, 0x9c40000000000000,
	0xe8d4a51000000000, 0xad78ebc5ac620000, 0x813f3978f8940984, 0xc097ce7bc90715b3, 0x8f7e32ce7bea5c70,
	0xd5d238a4abe98068, 0x9f4f2726179a2245, 0xed63a231d4c4fb27, 0xb0de65388cc8ada8, 0x83c7088e1aab65db,
	0xc45d1df942711d9a, 0x924d692ca61be758, 0xda01ee641a708dea, 0xa26da3999aef774a, 0xf209787bb47d6b85,
	0xb454e4a179dd1877, 0x865b86925b9bc5c2, 0xc83553c5c8965d3d, 0x952ab45cfa97a0b3, 0xde469fbd99a05fe3,
	0xa59bc234db398c25, 0xf6c69a72a3989f5c, 0xb7dcbf5354e9bece, 0x88fcf317f22241e2, 0xcc20ce9bd35c78a5,
	0x98165af37b2153df, 0xe2a0b5dc971f303a, 0xa8d9d1535ce3b396, 0xfb9b7cd9a4a7443c, 0xbb764c4ca7a44410,
	0x8bab8eefb6409c1a, 0xd01fef10a657842c, 0x9b10a4e5e9913129, 0xe7109bfba19c0c9d, 0xac2820d9623bf429,
	0x80444b5e7aa7cf85, 0xbf21e44003acdd2d, 0x8e679c2f5e44ff8f, 0xd433179d9c8cb841, 0x9e19db92b4e31ba9,
	0xeb96bf6ebadf77d9, 0xaf87023b9bf0ee6b,
}
