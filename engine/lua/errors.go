package lua

import (
	"strconv"
	"strings"

	glua "github.com/yuin/gopher-lua"

	"github.com/redglass/redglass/engine/lua/syntax"
)

// An Error is a Lua error on its way up.
type Error struct {
	hidden
	Value Value
	// Source and Line are the innermost Lua code that was running. Source is empty if there was none.
	Source string
	Line   int
	// Fatal marks an error that no script can catch. Its Value is the whole text of an error reply.
	Fatal bool
}

// raise wraps the error as gopher-lua expects, so that it passes through a coroutine unchanged.
func (e *Error) raise() { panic(&glua.ApiError{Object: e}) }

// A frame is a function that is running. Its chunk is nil if it is written in Go.
type frame struct {
	chunk    *chunk
	site     syntax.Site
	function Value
}

func (vm *VM) thread() *glua.LState { return vm.running[len(vm.running)-1] }

// frame returns the function that many levels out from the running one.
func (vm *VM) frame(level int) frame {
	for i := len(vm.running) - 1; i >= 0; i-- {
		thread := vm.running[i]
		if info, ok := thread.GetStack(level); ok {
			function, _ := thread.GetInfo("fl", info, Nil)
			f := frame{chunk: chunkOf(function.(*Function)), function: function}
			if f.chunk != nil && info.CurrentLine < len(f.chunk.sites) {
				f.site = f.chunk.sites[info.CurrentLine]
			}
			return f
		}
		for depth := level - 1; depth >= 0; depth-- {
			if _, ok := thread.GetStack(depth); ok {
				level -= depth + 1
				break
			}
		}
	}
	return frame{}
}

func (f frame) isScript() bool { return f.chunk != nil && f.chunk.source != "" }

// Where returns the position that Lua puts before a message: level 1 is the caller of the running Go function.
func (vm *VM) Where(level int) string {
	if level > roomyFrames {
		return ""
	}
	vm.work += level * level / bytesPerStep // not Spend, which could raise a second error
	f := vm.frame(level)
	if !f.isScript() {
		return ""
	}
	return position(f.chunk.source, f.site.Line)
}

func position(source string, line int) string {
	return shortSource(source) + ":" + strconv.Itoa(line) + ": "
}

// shortSource abridges a chunk's name, which for loadstring is by default its whole text.
func shortSource(source string) string {
	const longestName, longestText = 59, 43
	if strings.HasPrefix(source, "=") || strings.HasPrefix(source, "@") {
		return source[1:min(len(source), 1+longestName)]
	}
	line := source[:min(len(source), longestText)]
	if end := strings.IndexAny(line, "\r\n"); end >= 0 {
		line = line[:end]
	}
	if len(line) < len(source) {
		line += "..."
	}
	return `[string "` + line + `"]`
}

func (vm *VM) newError(value Value) *Error {
	const levelsSearched = 4
	for level := range levelsSearched {
		if f := vm.frame(level); f.isScript() {
			return &Error{Value: value, Source: f.chunk.source, Line: f.site.Line}
		}
	}
	return &Error{Value: value}
}

// Throw raises any value as an error. Like the other ways to fail it never returns, and has a result only so that a
// library function can end with it.
func (vm *VM) Throw(value Value) int {
	vm.newError(value).raise()
	return 0
}

// Fail raises a message from a library function, after the position of its caller.
func (vm *VM) Fail(message string) int { return vm.raiseAt(1, message) }

func (vm *VM) raiseAt(level int, message string) int {
	vm.Charge(len(message))
	return vm.Throw(String(vm.Where(level) + message))
}

// Stop ends the run with an error that no script can catch.
func (vm *VM) Stop(reply string) {
	err := vm.newError(String(reply))
	err.Fatal = true
	err.raise()
}

// fault raises an error of the language itself. Lua gives it a position only if no library function is in between.
func (vm *VM) fault(message string) {
	running := vm.frame(0).function
	for _, operator := range vm.operators {
		if running == operator {
			vm.Fail(message)
		}
	}
	vm.raiseAt(0, message)
}

func misuse(action string, variable syntax.Variable, typeName string) string {
	if variable.Kind == "" {
		return "attempt to " + action + " a " + typeName + " value"
	}
	return "attempt to " + action + " " + variable.Kind + " '" + CString(variable.Name) + "' (a " + typeName + " value)"
}

// misused raises the error for an operand of the Lua code that called the running function.
func (vm *VM) misused(action string, operand int, v Value) int {
	return vm.Fail(misuse(action, vm.frame(1).site.Operand(operand), TypeName(v)))
}

// machineFault rewords the error that gopher-lua has put on the stack.
func (vm *VM) machineFault(thread *glua.LState) {
	site := vm.frame(0).site
	vm.raiseAt(0, reword(thread.Get(-1).String(), site))
}

func reword(message string, site syntax.Site) string {
	if _, rest, ok := strings.Cut(message, "attempt to index a non-table object("); ok {
		typeName, _, _ := strings.Cut(rest, ")")
		if site.Operand(0).Kind == "method" {
			return misuse("index", site.Operand(1), typeName)
		}
		return misuse("index", site.Operand(0), typeName)
	}
	if _, types, ok := strings.Cut(message, " operation between "); ok {
		left, right, _ := strings.Cut(types, " and ")
		if left == "number" {
			return misuse(arithmetic, site.Operand(1), right)
		}
		return misuse(arithmetic, site.Operand(0), left)
	}
	if _, types, ok := strings.Cut(message, "attempt to compare "); ok {
		left, right, _ := strings.Cut(types, " with ")
		return cannotCompare(left, right)
	}
	// The types other than table have metamethods that raise these errors. See addOperators.
	switch {
	case strings.HasSuffix(message, "__unm undefined"):
		return misuse(arithmetic, site.Operand(0), "table")
	case strings.HasSuffix(message, "non-function object"):
		return misuse("call", site.Operand(0), "table")
	case strings.HasSuffix(message, "gettable"):
		return "loop in gettable"
	case strings.HasSuffix(message, "overflow"):
		return "stack overflow"
	}
	return message
}

func cannotCompare(left, right string) string {
	if left == right {
		return "attempt to compare two " + left + " values"
	}
	return "attempt to compare " + left + " with " + right
}

// explain turns what was recovered from a thread into an Error.
func (vm *VM) explain(caught any) *Error {
	switch caught := caught.(type) {
	case *glua.ApiError:
		if err, ok := caught.Object.(*Error); ok {
			return err
		}
		return vm.explain(caught.Object.String())
	case string:
		if caught == "lua callstack overflow" {
			return vm.newError(String(vm.Where(0) + "stack overflow"))
		}
		return vm.newError(String(caught))
	case error:
		return vm.newError(String("internal error: " + caught.Error()))
	}
	panic(caught)
}
