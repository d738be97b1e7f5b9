package syntax

import (
	"slices"
	"strconv"

	"github.com/yuin/gopher-lua/ast"
)

// plainFields is the most fields that gopher-lua stores in one batch. It can lose fields between batches.
const plainFields = 49

func constant(op Operator) ast.Expr {
	return &ast.StringExpr{Value: operatorPrefix + string([]byte{byte(op)})}
}

func operation(site int, op Operator, args ...ast.Expr) *ast.FuncCallExpr {
	return at(site, &ast.FuncCallExpr{Func: constant(op), Args: args, AdjustRet: true})
}

func isMultiple(expr ast.Expr) bool {
	switch e := expr.(type) {
	case *ast.FuncCallExpr:
		return !e.AdjustRet
	case *ast.Comma3Expr:
		return !e.AdjustRet
	}
	return false
}

func (l *lowering) expressions(list []ast.Expr) {
	for i, expr := range list {
		list[i] = l.expression(expr)
	}
}

func (l *lowering) expression(expr ast.Expr) ast.Expr {
	l.descend(expr.Line())
	expr = l.rewrite(expr, expr.Line())
	l.depth--
	return expr
}

// operate makes a call of an operator from operands that are not lowered yet.
func (l *lowering) operate(line int, op Operator, operands ...ast.Expr) ast.Expr {
	site := l.site(line, operands...)
	l.expressions(operands)
	single(operands[len(operands)-1])
	return operation(site, op, operands...)
}

// keep leaves an operation to gopher-lua, and lowers its operands.
func (l *lowering) keep(expr ast.Expr, operands ...*ast.Expr) ast.Expr {
	site := Site{Line: expr.Line()}
	for _, operand := range operands {
		site.Operands = append(site.Operands, l.variable(*operand))
		*operand = l.expression(*operand)
	}
	return at(l.add(site), expr)
}

// noteConstant pays for the compiler's linear search of the function's constants.
func (l *lowering) noteConstant(text string) {
	const comparisonsPerStep = 4
	l.constants[text] = true
	l.meter.Spend(len(l.constants) / comparisonsPerStep)
}

func (l *lowering) rewrite(expr ast.Expr, line int) ast.Expr {
	switch e := expr.(type) {
	case *ast.StringExpr:
		l.noteConstant(e.Value)
	case *ast.NumberExpr:
		l.noteConstant(e.Value)
	case *ast.IdentExpr:
		if l.resolve(e) == "global" {
			l.noteConstant(e.Value)
		}
	case *ast.Comma3Expr:
		if l.usesDots = true; !e.AdjustRet {
			return weighed(l.site(line), e)
		}
	case *ast.AttrGetExpr:
		if isPlainKey(e.Key) {
			return l.keep(e, &e.Object, &e.Key)
		}
		return l.operate(line, Get, e.Object, e.Key)
	case *ast.ArithmeticOpExpr:
		switch e.Operator {
		case "%":
			return l.operate(line, Modulo, e.Lhs, e.Rhs)
		case "^":
			return l.operate(line, Power, e.Lhs, e.Rhs)
		}
		return l.keep(e, &e.Lhs, &e.Rhs)
	case *ast.RelationalOpExpr:
		costly := mayBeLong(e.Lhs) && mayBeLong(e.Rhs)
		if l.keep(e, &e.Lhs, &e.Rhs); costly {
			e.Rhs = single(weighed(e.Line(), single(e.Rhs)))
		}
		return e
	case *ast.LogicalOpExpr:
		e.Lhs, e.Rhs = l.condition(e.Lhs), l.expression(e.Rhs)
	case *ast.UnaryMinusOpExpr:
		return l.keep(e, &e.Expr)
	case *ast.UnaryNotOpExpr:
		return l.keep(e, &e.Expr)
	case *ast.UnaryLenOpExpr:
		return l.operate(line, Length, e.Expr)
	case *ast.StringConcatOpExpr:
		return l.operate(line, Concat, concatenated(e)...)
	case *ast.FuncCallExpr:
		return l.call(e)
	case *ast.TableExpr:
		return l.table(e, line)
	case *ast.FunctionExpr:
		l.function(e, line)
	}
	return l.keep(expr)
}

// isPlainKey reports whether the key is one that our tables keep where gopher-lua looks for it.
func isPlainKey(key ast.Expr) bool {
	index, isNumber := key.(*ast.NumberExpr)
	_, isString := key.(*ast.StringExpr)
	return isString && !mayBeLong(key) || isNumber && index.Value == "1"
}

// mayBeLong reports whether the value could be a string that takes more than a step to compare or hash.
func mayBeLong(expr ast.Expr) bool {
	const longestCheap = 256
	switch e := expr.(type) {
	case *ast.StringExpr:
		return len(e.Value) > longestCheap
	case ast.ConstExpr, *ast.UnaryLenOpExpr, *ast.UnaryNotOpExpr:
		return false
	}
	return true
}

// weighed passes on all of the values, and pays for their number and length.
func weighed(site int, values ...ast.Expr) ast.Expr {
	call := operation(site, Identity, values...)
	call.AdjustRet = false
	return call
}

func concatenated(expr ast.Expr) (parts []ast.Expr) {
	for {
		pair, ok := expr.(*ast.StringConcatOpExpr)
		if !ok {
			return append(parts, expr)
		}
		parts, expr = append(parts, pair.Lhs), pair.Rhs
	}
}

func (l *lowering) call(e *ast.FuncCallExpr) ast.Expr {
	if e.Func != nil {
		l.keep(e, &e.Func)
	} else {
		l.noteConstant(e.Method)
		site := &l.sites[l.keep(e, &e.Receiver).Line()]
		site.Operands = slices.Insert(site.Operands, 0, Variable{"method", e.Method})
	}
	l.expressions(e.Args)
	return e
}

func (l *lowering) table(e *ast.TableExpr, line int) ast.Expr {
	site, plain := l.site(line), len(e.Fields) <= plainFields
	for _, field := range e.Fields {
		if field.Value = l.expression(field.Value); field.Key != nil {
			_, named := field.Key.(*ast.StringExpr)
			field.Key, field.Value, plain = l.expression(field.Key), single(field.Value), plain && named
		}
	}
	var tail []ast.Expr
	if last := len(e.Fields) - 1; last >= 0 && isMultiple(e.Fields[last].Value) {
		e.Fields, tail = e.Fields[:last], []ast.Expr{e.Fields[last].Value}
	} else if plain {
		return at(site, e)
	}

	pieces := &ast.TableExpr{}
	for fields := range slices.Chunk(e.Fields, FieldsPerPiece) {
		piece := &ast.TableExpr{}
		for _, field := range fields {
			if field.Key == nil {
				field.Key = constant(Construct)
			}
			piece.Fields = append(piece.Fields, &ast.Field{Value: field.Key}, &ast.Field{Value: single(field.Value)})
		}
		pieces.Fields = append(pieces.Fields, &ast.Field{Value: piece})
	}
	count := &ast.NumberExpr{Value: strconv.Itoa(len(e.Fields))}
	return operation(site, Construct, append([]ast.Expr{count, pieces}, tail...)...)
}

func (l *lowering) function(e *ast.FunctionExpr, line int) {
	l.closures++
	l.scope = &scope{parent: l.scope, line: line, constants: map[string]bool{}}
	if l.declare(line, e.ParList.Names...); e.ParList.HasVargs {
		l.declare(line, "arg")
	}
	e.Stmts = l.statements(e.Stmts)
	if e.ParList.HasVargs && l.mentionsArg && !l.usesDots { // Lua 5.0's way of taking extra arguments
		site, arg := l.site(line), &ast.IdentExpr{Value: "arg"}
		e.Stmts = slices.Insert(e.Stmts, 0, l.store(site, arg, operation(site, ArgTable, &ast.Comma3Expr{})))
	}
	l.scope = l.parent
}
