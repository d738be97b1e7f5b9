package syntax

import (
	"slices"
	"strconv"

	"github.com/yuin/gopher-lua/ast"
)

// maxDepth bounds the tree, which the compiler walks by recursion. A chain such as a+b+c or elseif deepens it too.
const maxDepth = 1000

// A Chunk is a tree that is ready to compile.
type Chunk struct {
	Stmts []ast.Stmt
	// Sites[0] is for the instructions that stand for nothing in the source.
	Sites    []Site
	UsesDots bool
}

type lowering struct {
	*scope
	meter Meter
	sites []Site
	depth int
}

// Lower rewrites a parsed chunk in place.
func Lower(stmts []ast.Stmt, meter Meter) Chunk {
	l := &lowering{scope: &scope{constants: map[string]bool{}}, meter: meter, sites: []Site{{}}}
	stmts = l.statements(stmts)
	return Chunk{stmts, l.sites, l.usesDots}
}

func (l *lowering) add(site Site) int {
	l.sites = append(l.sites, site)
	return len(l.sites) - 1
}

// site must be given operands that are not lowered yet.
func (l *lowering) site(line int, operands ...ast.Expr) int {
	site := Site{Line: line}
	for _, operand := range operands {
		site.Operands = append(site.Operands, l.variable(operand))
	}
	return l.add(site)
}

func (l *lowering) descend(line int) {
	if l.depth++; l.depth > maxDepth {
		panic(&Error{line, "chunk has too many syntax levels"})
	}
}

// block lowers statements in a scope of their own, which starts with the names.
func (l *lowering) block(stmts []ast.Stmt, line int, names ...string) []ast.Stmt {
	outer := len(l.locals)
	l.declare(line, names...)
	stmts = l.statements(stmts)
	l.locals = l.locals[:outer]
	return stmts
}

func (l *lowering) statements(stmts []ast.Stmt) []ast.Stmt {
	for i, stmt := range stmts {
		l.descend(stmt.Line())
		stmts[i] = l.statement(stmt)
		l.depth--
	}
	return stmts
}

func (l *lowering) statement(stmt ast.Stmt) ast.Stmt {
	line := stmt.Line()
	stmt.SetLine(l.site(line))
	switch s := stmt.(type) {
	case *ast.AssignStmt:
		return l.assignment(s, line)
	case *ast.LocalAssignStmt:
		s.Exprs = l.initializers(s.Exprs)
		l.declare(line, s.Names...)
	case *ast.FuncCallStmt:
		s.Expr = l.expression(s.Expr)
	case *ast.ReturnStmt:
		l.expressions(s.Exprs)
		if last := len(s.Exprs) - 1; last > 0 && isMultiple(s.Exprs[last]) {
			s.Exprs[last] = weighed(l.site(line), s.Exprs[last]) // no tail call, so each level copies all the values
		}
	case *ast.DoBlockStmt:
		s.Stmts = l.block(s.Stmts, line)
	case *ast.IfStmt:
		s.Condition = l.condition(s.Condition)
		s.Then, s.Else = l.block(s.Then, line), l.block(s.Else, line)
	case *ast.WhileStmt, *ast.RepeatStmt, *ast.NumberForStmt, *ast.GenericForStmt:
		closures := l.closures
		if l.loop(stmt, line); l.closures > closures {
			// gopher-lua's break leaves the upvalues of inner blocks open.
			return &ast.DoBlockStmt{Stmts: []ast.Stmt{stmt, l.fence()}}
		}
	}
	return stmt
}

// initializers keeps gopher-lua from reading "local f = function" as "local function f", which can see itself.
func (l *lowering) initializers(values []ast.Expr) []ast.Expr {
	if l.expressions(values); len(values) == 1 {
		if _, ok := values[0].(*ast.FunctionExpr); ok {
			return append(values, &ast.NilExpr{})
		}
	}
	return values
}

// fence compiles to one instruction that names the first free register.
func (l *lowering) fence() ast.Stmt {
	placeholder := at(l.add(Site{Fence: true}), &ast.LocalAssignStmt{Names: []string{"(fence)"}})
	return &ast.DoBlockStmt{Stmts: []ast.Stmt{placeholder}}
}

func (l *lowering) loop(stmt ast.Stmt, line int) {
	switch s := stmt.(type) {
	case *ast.WhileStmt:
		if _, endless := s.Condition.(*ast.TrueExpr); !endless {
			s.Condition = l.condition(s.Condition)
		}
		s.Stmts = l.loopBody(l.block(s.Stmts, line))
	case *ast.RepeatStmt:
		outer := len(l.locals)
		s.Stmts = l.loopBody(l.statements(s.Stmts))
		s.Condition = l.condition(s.Condition)
		l.locals = l.locals[:outer]
	case *ast.NumberForStmt:
		s.Init, s.Limit = l.loopBound(s.Init, "initial value", line), l.loopBound(s.Limit, "limit", line)
		if s.Step != nil {
			s.Step = l.loopBound(s.Step, "step", line)
		}
		s.Stmts = l.block(s.Stmts, line, s.Name)
	case *ast.GenericForStmt:
		l.sites[s.Line()].Operands = []Variable{{Name: "(for generator)"}}
		l.expressions(s.Exprs)
		if _, isCall := s.Exprs[0].(*ast.FuncCallExpr); !isCall || len(s.Exprs) > 1 || !isMultiple(s.Exprs[0]) {
			// Only from a call does gopher-lua fill all three control variables.
			s.Exprs = []ast.Expr{weighed(s.Line(), s.Exprs...)}
		}
		s.Stmts = l.loopBody(l.block(s.Stmts, line, s.Names...))
	}
}

// loopBody keeps a body from starting with a jump: gopher-lua sends a backward jump that lands on one astray.
func (l *lowering) loopBody(body []ast.Stmt) []ast.Stmt {
	if len(body) > 0 {
		switch body[0].(type) {
		case *ast.BreakStmt, *ast.DoBlockStmt:
			return slices.Insert(body, 0, l.fence())
		}
	}
	return body
}

func (l *lowering) loopBound(bound ast.Expr, role string, line int) ast.Expr {
	if _, ok := bound.(*ast.NumberExpr); ok {
		return l.expression(bound)
	}
	return operation(l.site(line), LoopBound, l.expression(bound), &ast.StringExpr{Value: role})
}

// condition lowers what is tested for truth. It hides constants, which would compile to bare jumps: see loopBody.
func (l *lowering) condition(expr ast.Expr) ast.Expr { return hideConstants(l.expression(expr)) }

func hideConstants(expr ast.Expr) ast.Expr {
	switch e := expr.(type) {
	case *ast.LogicalOpExpr:
		e.Rhs = hideConstants(e.Rhs)
	case *ast.UnaryNotOpExpr:
		e.Expr = hideConstants(e.Expr)
	case ast.ConstExpr:
		return operation(e.Line(), Identity, e)
	}
	return expr
}

// assignment evaluates every operand into a temporary before it stores any, which gopher-lua does not.
func (l *lowering) assignment(s *ast.AssignStmt, line int) ast.Stmt {
	sites := make([]int, len(s.Lhs))
	for i, target := range s.Lhs {
		if field, ok := target.(*ast.AttrGetExpr); ok {
			sites[i] = l.site(line, field.Object)
			field.Object, field.Key = l.expression(field.Object), l.expression(field.Key)
		} else {
			sites[i] = l.site(line)
		}
	}
	if len(s.Lhs) == 1 && len(s.Rhs) == 1 && !needsTemporary(s.Rhs[0]) {
		return l.store(sites[0], s.Lhs[0], l.expression(s.Rhs[0]))
	}

	places, values := &ast.LocalAssignStmt{}, &ast.LocalAssignStmt{Exprs: l.initializers(s.Rhs)}
	temporary := func(in *ast.LocalAssignStmt) ast.Expr {
		name := "(temporary " + strconv.Itoa(len(places.Names)+len(values.Names)) + ")"
		in.Names = append(in.Names, name)
		return &ast.IdentExpr{Value: name}
	}
	block := &ast.DoBlockStmt{Stmts: []ast.Stmt{places, values}}
	for i, target := range slices.Backward(s.Lhs) { // the order in which Lua stores
		if field, ok := target.(*ast.AttrGetExpr); ok {
			places.Exprs = append(places.Exprs, single(field.Key), single(field.Object))
			field.Key, field.Object = temporary(places), temporary(places)
		}
		block.Stmts = append(block.Stmts, l.store(sites[i], target, temporary(values)))
	}
	slices.Reverse(places.Names)
	slices.Reverse(places.Exprs)
	slices.Reverse(values.Names)
	return block
}

// needsTemporary reports whether gopher-lua can miscompile storing the value straight into a local.
func needsTemporary(value ast.Expr) bool {
	switch value.(type) {
	case *ast.LogicalOpExpr, *ast.Comma3Expr:
		return true
	}
	return false
}

func (l *lowering) store(site int, target, value ast.Expr) ast.Stmt {
	if field, ok := target.(*ast.AttrGetExpr); ok {
		return &ast.FuncCallStmt{Expr: operation(site, Set, field.Object, field.Key, single(value))}
	}
	if l.variable(target).Kind == "global" {
		return &ast.FuncCallStmt{Expr: operation(site, SetGlobal, value)}
	}
	if call, ok := value.(*ast.FuncCallExpr); ok {
		call.AdjustRet = false // or gopher-lua may make the call in the local's own register, over those above it
	}
	return assign(site, at(site, target), value)
}
