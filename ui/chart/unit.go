package chart

import "math"

// A Unit says how the numbers of an axis are printed.
type Unit uint8

// The units.
const (
	Count Unit = iota
	Bytes
	Percent
	Seconds
	Milliseconds
)

// scale returns the multiple of the unit that suits a value, and its symbol.
func (u Unit) scale(value float64) (multiple float64, symbol string) {
	base, symbols := 1000.0, []string{"", "k", "M", "G"}
	switch u {
	case Bytes:
		base, symbols = 1024, []string{" B", " KB", " MB", " GB"}
	case Percent:
		symbols = []string{"%"}
	case Seconds:
		symbols = []string{" s"}
	case Milliseconds:
		symbols = []string{" ms", " s"}
	}
	for multiple = 1; len(symbols) > 1 && value >= multiple*base; symbols = symbols[1:] {
		multiple *= base
	}
	return multiple, symbols[0]
}

// Format prints a value briefly, as in "1.5k" or "12 MB".
func (u Unit) Format(value float64) string {
	multiple, symbol := u.scale(value)
	return decimal(value/multiple) + symbol
}

// roundUp returns an end for an axis: no less than value, and both it and its half are short to print.
func (u Unit) roundUp(value float64) float64 {
	value = max(value, 2)
	multiple, _ := u.scale(value)
	step := multiple * math.Pow(10, math.Floor(math.Log10(value/multiple)))
	if multiple == 1 && step == 1 {
		step = 2 // half of a count is whole
	}
	return math.Ceil(value/step) * step
}
