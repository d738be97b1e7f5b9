package hyperloglog

import (
	"errors"
	"fmt"
	"strings"

	"github.com/redglass/redglass/engine/hll"
	"github.com/redglass/redglass/engine/object"
	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
)

func pfdebug(c *server.Call) error {
	value, err := validated(c.Write(c.Args[2], object.TypeString))
	if err != nil {
		return err
	}
	if value == nil {
		return errors.New("The specified key does not exist")
	}
	sketch := edit(value)
	switch {
	case c.Is(1, "encoding") && sketch.Dense():
		return c.ReplyStatus("dense")
	case c.Is(1, "encoding"):
		return c.ReplyStatus("sparse")
	case c.Is(1, "decode") && sketch.Dense():
		return errors.New("HLL encoding is not sparse")
	case c.Is(1, "decode"):
		return c.ReplyBulk([]byte(spellRuns(sketch.Sketch)))
	case c.Is(1, "todense"), c.Is(1, "getreg"):
		return makeDense(c, sketch)
	}
	return errors.New("Unknown PFDEBUG subcommand '" + server.CString(c.Args[1]) + "'")
}

func spellRuns(sketch hll.Sketch) string {
	var words []string
	for run := range sketch.Runs() {
		switch {
		case run.Rank > 0:
			words = append(words, fmt.Sprintf("v:%d,%d", run.Rank, run.Length))
		case run.Size == 1:
			words = append(words, fmt.Sprint("z:", run.Length))
		default:
			words = append(words, fmt.Sprint("Z:", run.Length))
		}
	}
	return strings.Join(words, " ")
}

func makeDense(c *server.Call, sketch editor) error {
	wasSparse := !sketch.Dense()
	var registers hll.Registers
	if sketch.Promote(c.Server.Trace) != nil || registers.Absorb(sketch.Sketch) != nil {
		return errCorrupt
	}
	if sketch.finish(); wasSparse {
		c.Dirty(1)
	}
	if c.Is(1, "todense") {
		return c.ReplyFlag(wasSparse)
	}
	c.Reply.Array(len(registers))
	for _, rank := range registers {
		c.Reply.Int(int(rank))
	}
	return nil
}

func pfselftest(c *server.Call) error {
	if err := hll.SelfTest(c.Server.Env.Rand, c.Server.Env.Limits.HLLSparseBytes); err != nil {
		return resp.Error("ERR TESTFAILED " + err.Error())
	}
	return c.ReplyOK()
}
