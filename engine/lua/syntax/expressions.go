package syntax

import "github.com/yuin/gopher-lua/ast"

// A form says how an expression may be used at the start of a statement.
type form uint8

const (
	valueForm form = iota
	variableForm
	callForm
)

const unaryPriority = 8

// priorities returns how tightly an operator binds on each side, or zeros for any other token.
func priorities(operator string) (left, right int) {
	switch operator {
	case "or":
		return 1, 1
	case "and":
		return 2, 2
	case "<", ">", "<=", ">=", "==", "~=":
		return 3, 3
	case "..":
		return 5, 4
	case "+", "-":
		return 6, 6
	case "*", "/", "%":
		return 7, 7
	case "^":
		return 10, 9
	}
	return 0, 0
}

func binary(operator string, left, right ast.Expr) ast.Expr {
	switch operator {
	case "or", "and":
		return &ast.LogicalOpExpr{Operator: operator, Lhs: left, Rhs: right}
	case "<", ">", "<=", ">=", "==", "~=":
		return &ast.RelationalOpExpr{Operator: operator, Lhs: left, Rhs: right}
	case "..":
		return &ast.StringConcatOpExpr{Lhs: left, Rhs: right}
	}
	return &ast.ArithmeticOpExpr{Operator: operator, Lhs: left, Rhs: right}
}

func (p *parser) expressions() []ast.Expr {
	list := []ast.Expr{p.expression()}
	for p.accept(",") {
		list = append(list, p.expression())
	}
	return list
}

func (p *parser) expression() ast.Expr { return p.tighterThan(0) }

func (p *parser) tighterThan(priority int) ast.Expr {
	p.descend()
	expr := p.operand()
	for {
		if expr.Line() == 0 {
			expr.SetLine(p.lastLine)
		}
		left, right := priorities(p.token.kind)
		if left <= priority {
			p.levels--
			return expr
		}
		operator := p.advance().kind
		expr = binary(operator, expr, p.tighterThan(right))
	}
}

func (p *parser) operand() ast.Expr {
	switch first := p.token; {
	case first.kind == "{":
		return p.table()
	case p.accept(numberToken):
		return &ast.NumberExpr{Value: first.value}
	case p.accept(stringToken):
		return &ast.StringExpr{Value: first.value}
	case p.accept("nil"):
		return &ast.NilExpr{}
	case p.accept("true"):
		return &ast.TrueExpr{}
	case p.accept("false"):
		return &ast.FalseExpr{}
	case p.accept("not"):
		return &ast.UnaryNotOpExpr{Expr: p.tighterThan(unaryPriority)}
	case p.accept("-"):
		return &ast.UnaryMinusOpExpr{Expr: p.tighterThan(unaryPriority)}
	case p.accept("#"):
		return &ast.UnaryLenOpExpr{Expr: p.tighterThan(unaryPriority)}
	case p.accept("function"):
		first.line = p.line
		return p.function(first, nil)
	case first.kind == "..." && !p.variadic:
		p.refuse("cannot use '...' outside a vararg function")
	case p.accept("..."):
		return &ast.Comma3Expr{}
	}
	expr, _ := p.suffixed()
	return expr
}

// single cuts a call or "..." down to one value.
func single(expr ast.Expr) ast.Expr {
	switch e := expr.(type) {
	case *ast.FuncCallExpr:
		e.AdjustRet = true
	case *ast.Comma3Expr:
		e.AdjustRet = true
	}
	return expr
}

func (p *parser) primary() (ast.Expr, form) {
	first := p.token
	if p.accept(nameToken) {
		return at(first.line, &ast.IdentExpr{Value: first.value}), variableForm
	}
	if !p.accept("(") {
		p.refuse("unexpected symbol")
	}
	inner := p.expression()
	p.close(")", first)
	return single(inner), valueForm
}

func (p *parser) suffixed() (ast.Expr, form) {
	expr, form := p.primary()
	for {
		switch kind := p.token.kind; {
		case p.accept("."):
			expr, form = p.field(expr), variableForm
		case p.accept("["):
			key := p.expression()
			expr, form = at(p.expect("]").line, &ast.AttrGetExpr{Object: expr, Key: key}), variableForm
		case p.accept(":"):
			expr, form = p.arguments(&ast.FuncCallExpr{Receiver: expr, Method: p.name()}), callForm
		case kind == "(" || kind == "{" || kind == stringToken:
			expr, form = p.arguments(&ast.FuncCallExpr{Func: expr}), callForm
		default:
			return expr, form
		}
	}
}

func (p *parser) field(object ast.Expr) ast.Expr {
	name := p.expect(nameToken)
	return at(name.line, &ast.AttrGetExpr{Object: object, Key: &ast.StringExpr{Value: name.value}})
}

func (p *parser) arguments(call *ast.FuncCallExpr) ast.Expr {
	opener := p.token
	switch opener.kind {
	case "{", stringToken:
		call.Args = []ast.Expr{at(opener.line, p.operand())}
	case "(":
		if opener.line != p.lastLine {
			p.refuse("ambiguous syntax (function call x new statement)")
		}
		if p.advance(); p.token.kind != ")" {
			call.Args = p.expressions()
		}
		p.close(")", opener)
	default:
		p.refuse("function arguments expected")
	}
	return at(opener.line, call)
}

func (p *parser) table() ast.Expr {
	opener, table := p.advance(), &ast.TableExpr{}
	for more := true; more && p.token.kind != "}"; more = p.accept(",") || p.accept(";") {
		field := &ast.Field{}
		if ahead := p.lexer; p.token.kind == nameToken && ahead.scan().kind == "=" {
			field.Key = &ast.StringExpr{Value: p.name()}
		} else if p.accept("[") {
			field.Key = p.expression()
			p.expect("]")
		}
		if field.Key != nil {
			p.expect("=")
		}
		field.Value = p.expression()
		table.Fields = append(table.Fields, field)
	}
	p.close("}", opener)
	return table
}

func (p *parser) function(opener token, params []string) ast.Expr {
	p.meter.Charge(bytesPerFunction)
	list := &ast.ParList{Names: params}
	p.expect("(")
	for more := p.token.kind != ")"; more; more = !list.HasVargs && p.accept(",") {
		switch {
		case p.token.kind == nameToken:
			list.Names = append(list.Names, p.name())
		case p.accept("..."):
			list.HasVargs = true
		default:
			p.refuse("<name> or '...' expected")
		}
	}
	p.expect(")")
	inLoop, variadic := p.inLoop, p.variadic
	p.inLoop, p.variadic = false, list.HasVargs
	body := p.block()
	p.inLoop, p.variadic = inLoop, variadic
	p.close("end", opener)
	return at(opener.line, &ast.FunctionExpr{ParList: list, Stmts: body})
}
