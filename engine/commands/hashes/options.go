package hashes

import (
	"errors"
	"math"
	"slices"

	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
)

// maxDeadline is the latest Unix millisecond that Redis lets a field live to.
const maxDeadline = 1<<46 - 1

const (
	errFieldsPosition = resp.Error("ERR Mandatory argument FIELDS is missing or not at the right position")
	errFieldsPositive = resp.Error("ERR Number of fields must be a positive integer")
	errFieldsMismatch = resp.Error("ERR The `numfields` parameter must match the number of arguments")
	errFieldsTwice    = resp.Error("ERR FIELDS keyword specified multiple times")
	errFieldsMissing  = resp.Error("ERR missing FIELDS argument")
	errTooFewFields   = resp.Error("ERR wrong number of arguments")
	errExpireCount    = resp.Error("ERR Parameter `numFields` should be greater than 0")
	errAccessCount    = resp.Error("ERR invalid number of fields")
)

// lookUpOnlyFields is lookUpFields for a command whose arguments are just "key FIELDS numfields field [field ...]".
func lookUpOnlyFields(c *server.Call, intent server.Intent) (h hash, names [][]byte, err error) {
	if h, err = lookUp(c, intent); err != nil {
		return h, nil, err
	}
	if !c.Is(2, "FIELDS") {
		return h, nil, errFieldsPosition
	}
	count, err := c.IntBetween(3, 1, math.MaxInt64, errFieldsPositive)
	if names = c.Args[4:]; err == nil && int(count) != len(names) {
		err = errFieldsMismatch
	}
	return h, names, err
}

// readFields reads "FIELDS numfields …" at argument i, where each field takes width arguments.
func readFields(c *server.Call, i, width int, errCount error) ([][]byte, error) {
	count, err := c.IntBetween(i+1, 1, math.MaxInt32, errCount)
	if err != nil {
		return nil, err
	}
	if rest := c.Args[i+2:]; int(count)*width <= len(rest) {
		return rest[:int(count)*width], nil
	}
	return nil, errTooFewFields
}

func readDeadline(c *server.Call, i int, form server.TimeForm) (int64, error) {
	n, err := c.Int(i)
	switch deadline, ok := form.Deadline(n, c.Now()); {
	case err != nil:
		return 0, err
	case n < 0:
		return 0, errors.New("invalid expire time, must be >= 0")
	case !ok || deadline > maxDeadline:
		return 0, server.ErrExpireTime(c.Command)
	default:
		return max(deadline, 1), nil // 0 would mean never
	}
}

func errUnknown(arg []byte) error { return errors.New("unknown argument: " + server.CString(arg)) }

// A condition is one of the options NX, XX, GT and LT.
type condition string

// allows reports whether a field that expires at current, or with 0 never, may get the deadline.
func (cond condition) allows(current, deadline int64) bool {
	switch cond {
	case "NX":
		return current == 0
	case "XX":
		return current != 0
	case "GT":
		return current != 0 && deadline > current
	case "LT":
		return current == 0 || deadline < current
	}
	return true
}

// readExpireOptions reads what follows the time in HEXPIRE and its kin, in any order.
func readExpireOptions(c *server.Call) (cond condition, names [][]byte, err error) {
	conditions, conflict := []condition{"NX", "XX", "GT", "LT"}, false
	for i := 3; i < len(c.Args) && err == nil; i++ {
		switch which := slices.IndexFunc(conditions, func(word condition) bool { return c.Is(i, string(word)) }); {
		case which >= 0:
			cond, conflict = conditions[which], conflict || cond != "" && cond != conditions[which]
		case !c.Is(i, "FIELDS"):
			err = errUnknown(c.Args[i])
		case names != nil:
			err = errFieldsTwice
		case i+2 >= len(c.Args):
			err = errors.New("FIELDS requires at least numfields and one field argument")
		default:
			names, err = readFields(c, i, 1, errExpireCount)
			i += 1 + len(names)
		}
	}
	if err == nil && names == nil {
		err = errFieldsMissing
	} else if err == nil && conflict {
		err = errors.New("Multiple condition flags specified")
	}
	return cond, names, err
}

// accessOptions are those of HGETEX and HSETEX, which come in any order.
type accessOptions struct {
	// fields are names, or for HSETEX names and values in turn.
	fields   [][]byte
	deadline int64
	// special is PERSIST for HGETEX and KEEPTTL for HSETEX.
	special       bool
	ifNone, ifAll bool
}

func readAccessOptions(c *server.Call, setting bool) (o accessOptions, err error) {
	special, width := "PERSIST", 1
	if setting {
		special, width = "KEEPTTL", 2
	}
	for i := 2; i < len(c.Args) && err == nil; i++ {
		switch form, timed := c.TimeOption(i); {
		case (timed || c.Is(i, special)) && (o.special || o.deadline != 0):
			err = errors.New("Only one of EX, PX, EXAT, PXAT or " + special + " arguments can be specified")
		case timed && i+1 == len(c.Args):
			err = errors.New("missing expire time")
		case timed:
			i++
			o.deadline, err = readDeadline(c, i, form)
		case c.Is(i, special):
			o.special = true
		case setting && (c.Is(i, "FNX") || c.Is(i, "FXX")):
			if o.ifNone || o.ifAll {
				err = errors.New("Only one of FXX or FNX arguments can be specified")
			}
			o.ifNone, o.ifAll = c.Is(i, "FNX"), c.Is(i, "FXX")
		case !c.Is(i, "FIELDS"):
			err = errUnknown(c.Args[i])
		case o.fields != nil:
			err = errFieldsTwice
		case i+1 == len(c.Args):
			err = server.ErrArity(c.Command)
		default:
			o.fields, err = readFields(c, i, width, errAccessCount)
			i += 1 + len(o.fields)
		}
	}
	if err == nil && o.fields == nil {
		err = errFieldsMissing
	}
	return o, err
}
