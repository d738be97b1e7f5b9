package syntax

import (
	"slices"
	"strconv"

	"github.com/yuin/gopher-lua/ast"
)

// Lua's limits for one function.
const (
	maxLocals   = 200
	maxUpvalues = 60
)

// A scope is what is known of the function being lowered.
type scope struct {
	parent           *scope
	line             int
	locals, upvalues []string
	constants        map[string]bool
	closures         int
	usesDots         bool
	mentionsArg      bool
}

func (s *scope) checkLimit(count, limit, line int, what string) {
	if count <= limit {
		return
	}
	function := "main function"
	if s.parent != nil {
		function = "function at line " + strconv.Itoa(s.line)
	}
	panic(&Error{line, function + " has more than " + strconv.Itoa(limit) + " " + what})
}

func (s *scope) declare(line int, names ...string) {
	s.locals = append(s.locals, names...)
	s.checkLimit(len(s.locals), maxLocals, line, "local variables")
}

// resolve returns the kind of variable that a name is here.
func (s *scope) resolve(name *ast.IdentExpr) string {
	if s == nil {
		return "global"
	}
	s.mentionsArg = s.mentionsArg || name.Value == "arg"
	if slices.Contains(s.locals, name.Value) {
		return "local"
	}
	if !slices.Contains(s.upvalues, name.Value) {
		if s.parent.resolve(name) == "global" {
			return "global"
		}
		s.upvalues = append(s.upvalues, name.Value)
		s.checkLimit(len(s.upvalues), maxUpvalues, name.Line(), "upvalues")
	}
	return "upvalue"
}

// variable names an expression that is not lowered yet.
func (s *scope) variable(expr ast.Expr) Variable {
	switch e := expr.(type) {
	case *ast.IdentExpr:
		return Variable{s.resolve(e), e.Value}
	case *ast.AttrGetExpr:
		if key, ok := e.Key.(*ast.StringExpr); ok {
			return Variable{"field", key.Value}
		}
		return Variable{"field", "?"}
	}
	return Variable{}
}
