package lua

import glua "github.com/yuin/gopher-lua"

const cannotYield = "attempt to yield across metamethod/C-call boundary"

// gopher-lua mishandles the values that cross a yield, and a yield in a tail call. So it only ever sees one yield, the
// plain call of suspend below, and the values travel through send and receive.
const coroutineGlue = `
local suspend, receive, finish = ...
return {
	body = function(f) suspend() finish(f(receive())) end,
	yield = function(...) suspend(...) return receive() end,
}`

type coroutines struct {
	current *coroutine
	glue    *Table
	// yielding is set from a yield until its resume returns. If an instruction runs meanwhile, gopher-lua was inside a
	// metamethod or an iterator, and could not leave it.
	yielding bool
	fuel     int // put aside while yielding, so that such an instruction is noticed
}

type coroutine struct {
	thread *glua.LState
	status string
	// nesting is the VM's when the coroutine was resumed. It can yield only from there.
	nesting int
}

func (*coroutine) String() string        { return "thread" }
func (*coroutine) Type() glua.LValueType { return glua.LTThread }

// CoroutineLibrary returns the table coroutine.
func (c Call) CoroutineLibrary() *Table {
	glue, err := c.Compile(coroutineGlue, "", nil)
	if err != nil {
		panic(err)
	}
	finish := func(c Call) int { c.send(1); return 0 }
	c.coroutines.glue = c.Invoke(glue, c.NewFunction(suspend), c.NewFunction(Call.receive), c.NewFunction(finish)).(*Table)
	library := c.NewLibrary(Library{
		{"create", func(c Call) int { return c.Return(newCoroutine(c)) }},
		{"resume", resume},
		{"wrap", wrap},
		{"status", func(c Call) int { return c.Return(String(coroutineArg(c).status)) }},
		{"running", running},
	})
	Define(library, "yield", Field(c.coroutines.glue, "yield"))
	return library
}

func coroutineArg(c Call) *coroutine {
	co, ok := c.Arg(1).(*coroutine)
	c.Require(ok, 1, "coroutine expected")
	return co
}

func newCoroutine(c Call) *coroutine {
	function, ok := c.Arg(1).(*Function)
	c.Require(ok && !function.IsG, 1, "Lua function expected")
	c.Charge(threadBytes)
	co := &coroutine{thread: c.newThread(false)}
	// Starting a thread replaces its Panic, so it is started now and waits at its first suspend.
	if err := co.run(c, Field(c.coroutines.glue, "body").(*Function), function); err != nil {
		err.raise()
	}
	co.thread.Panic = c.machineFault
	return co
}

// run lets the coroutine go on until it yields, ends or fails.
func (co *coroutine) run(c Call, body *Function, args ...Value) (err *Error) {
	level, top, nesting, outer := len(c.running), c.Count(), c.nesting, c.coroutines.current
	c.enter()
	if outer != nil {
		outer.status = "normal"
	}
	co.status, co.nesting, c.coroutines.current = "running", c.nesting, co
	c.running = append(c.running, co.thread)
	defer func() {
		if caught := recover(); caught != nil {
			err = c.explain(caught)
		}
		if c.coroutines.yielding {
			c.fuel = c.coroutines.fuel
		}
		if co.status = "suspended"; err != nil || !c.coroutines.yielding {
			co.status, co.thread = "dead", nil
		}
		if outer != nil {
			outer.status = "running"
		}
		c.stack.SetTop(top)
		clear(c.running[level:])
		c.running, c.nesting, c.coroutines.current, c.coroutines.yielding = c.running[:level], nesting, outer, false
	}()
	c.stack.G.CurrentThread = c.stack
	if _, failure, _ := c.stack.Resume(co.thread, body, args...); failure != nil {
		return c.explain(failure)
	}
	return nil
}

func suspend(c Call) int {
	if co := c.coroutines.current; co == nil || co.thread != c.stack || co.nesting != c.nesting {
		return c.Throw(String(cannotYield))
	}
	c.send(1)
	c.coroutines.yielding, c.coroutines.fuel, c.fuel = true, c.fuel, 0
	return c.stack.Yield()
}

// resumeWith passes on the arguments from first on, and leaves what comes back to be received.
func (co *coroutine) resumeWith(c Call, first int) *Error {
	if co.status != "suspended" {
		return &Error{Value: String("cannot resume " + co.status + " coroutine")}
	}
	c.send(first)
	err := co.run(c, nil)
	if err != nil {
		if c.passing = nil; err.Fatal {
			err.raise()
		}
	}
	return err
}

func resume(c Call) int {
	if err := coroutineArg(c).resumeWith(c, 2); err != nil {
		return c.Return(glua.LFalse, err.Value)
	}
	return c.Return(glua.LTrue) + c.receive()
}

func wrap(c Call) int {
	co := newCoroutine(c)
	return c.Return(c.NewFunction(func(c Call) int {
		err := co.resumeWith(c, 1)
		if err == nil {
			return c.receive()
		}
		if message, ok := ToString(err.Value); ok {
			return c.Fail(message)
		}
		return c.Throw(err.Value)
	}, co))
}

func running(c Call) int {
	if co := c.coroutines.current; co != nil {
		return c.Return(co)
	}
	return c.Return(Nil)
}
