package strings

import (
	"errors"
	"slices"

	"github.com/redglass/redglass/engine/object"
	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
)

type lcsOptions struct {
	lengthOnly, positions, withLengths bool
	minRun                             int
}

// A run is a stretch of the common subsequence that is unbroken in both strings.
type run struct {
	startA, startB, length int
}

func lcs(c *server.Call) error {
	first, errA := c.Read(c.Args[1], object.TypeString)
	second, errB := c.Read(c.Args[2], object.TypeString)
	if errA != nil || errB != nil {
		return errors.New("The specified keys must contain string values")
	}
	options, err := readLCSOptions(c)
	if err != nil {
		return err
	}
	var roomA, roomB object.Digits
	a, b := first.Bytes(&roomA), second.Bytes(&roomB)
	const cellBytes = 4
	if len(a)+1 > c.Server.Settings.MaxBulkBytes/cellBytes/(len(b)+1) {
		return errors.New("Insufficient memory, transient memory for LCS exceeds proto-max-bulk-len")
	}

	runs := commonRuns(a, b)
	var common []byte
	for _, r := range slices.Backward(runs) {
		common = append(common, a[r.startA:r.startA+r.length]...)
	}
	switch {
	case options.lengthOnly:
		return c.ReplyInt(len(common))
	case !options.positions:
		return c.ReplyBulk(common)
	}
	c.Reply.Map(2)
	c.Reply.BulkString("matches")
	writeRuns(c.Reply, slices.DeleteFunc(runs, func(r run) bool { return r.length < options.minRun }), options.withLengths)
	c.Reply.BulkString("len")
	return c.ReplyInt(len(common))
}

func readLCSOptions(c *server.Call) (options lcsOptions, err error) {
	for i := 3; i < len(c.Args); i++ {
		switch {
		case c.Is(i, "LEN"):
			options.lengthOnly = true
		case c.Is(i, "IDX"):
			options.positions = true
		case c.Is(i, "WITHMATCHLEN"):
			options.withLengths = true
		case c.Is(i, "MINMATCHLEN") && i+1 < len(c.Args):
			i++
			n, err := c.Int(i)
			if err != nil {
				return options, err
			}
			options.minRun = int(n)
		default:
			return options, server.ErrSyntax
		}
	}
	if options.lengthOnly && options.positions {
		return options, errors.New("If you want both the length and indexes, please just use IDX.")
	}
	return options, nil
}

// commonRuns returns a longest common subsequence, last run first.
func commonRuns(a, b []byte) (runs []run) {
	// longest[i*width+j] is the answer's length for a[:i] and b[:j].
	width := len(b) + 1
	longest := make([]uint32, (len(a)+1)*width)
	for i, byteA := range a {
		above, row := longest[i*width+1:][:len(b)], longest[(i+1)*width+1:][:len(b)]
		var left, diagonal uint32
		for j, byteB := range b {
			if byteA == byteB {
				diagonal++
			}
			left = max(left, above[j], diagonal)
			row[j], diagonal = left, above[j]
		}
	}
	for i, j := len(a), len(b); i > 0 && j > 0; {
		length := 0
		for ; i > 0 && j > 0 && a[i-1] == b[j-1]; i, j = i-1, j-1 {
			length++
		}
		switch {
		case length > 0:
			runs = append(runs, run{i, j, length})
		case longest[(i-1)*width+j] > longest[i*width+j-1]:
			i--
		default:
			j--
		}
	}
	return runs
}

func writeRuns(w *resp.Writer, runs []run, withLengths bool) {
	w.Array(len(runs))
	for _, r := range runs {
		if withLengths {
			w.Array(3)
		} else {
			w.Array(2)
		}
		for _, start := range [...]int{r.startA, r.startB} {
			w.Array(2)
			w.Int(start)
			w.Int(start + r.length - 1)
		}
		if withLengths {
			w.Int(r.length)
		}
	}
}
