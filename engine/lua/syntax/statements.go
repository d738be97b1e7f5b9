package syntax

import (
	"strconv"

	"github.com/yuin/gopher-lua/ast"
)

// maxLevels is how deep blocks and expressions may nest in the source, as in Redis.
const maxLevels = 198

type parser struct {
	lexer
	meter Meter
	token token
	// lastLine is the line of the token before this one, which is where Lua says that an operation happened.
	lastLine int
	levels   int
	inLoop   bool
	variadic bool
}

// Parse reads a chunk.
func Parse(source string, meter Meter) []ast.Stmt {
	p := &parser{lexer: lexer{source: source, line: 1}, meter: meter, variadic: true}
	meter.Charge(len(source))
	p.advance()
	chunk := p.block()
	p.expect(endToken)
	return chunk
}

func at[N ast.PositionHolder](line int, node N) N {
	node.SetLine(line)
	return node
}

func (p *parser) advance() (taken token) {
	p.meter.Charge(bytesPerToken)
	taken, p.lastLine = p.token, p.line
	p.token = p.scan()
	return taken
}

func (p *parser) accept(kind string) bool {
	found := p.token.kind == kind
	if found {
		p.advance()
	}
	return found
}

func (p *parser) refuse(message string) { p.fail(message, p.token.text) }

func (p *parser) expect(kind string) token {
	if p.token.kind != kind {
		p.refuse("'" + kind + "' expected")
	}
	return p.advance()
}

func (p *parser) close(kind string, opener token) {
	if p.token.kind != kind && opener.line != p.line {
		p.refuse("'" + kind + "' expected (to close '" + opener.kind + "' at line " + strconv.Itoa(opener.line) + ")")
	}
	p.expect(kind)
}

func (p *parser) name() string { return p.expect(nameToken).value }

func (p *parser) namesAfter(first string) []string {
	names := []string{first}
	for p.accept(",") {
		names = append(names, p.name())
	}
	return names
}

func (p *parser) descend() {
	if p.levels++; p.levels > maxLevels {
		panic(&Error{p.line, "chunk has too many syntax levels"})
	}
}

func (p *parser) blockEnds() bool {
	switch p.token.kind {
	case "else", "elseif", "end", "until", endToken:
		return true
	}
	return false
}

func (p *parser) block() (stmts []ast.Stmt) {
	p.descend()
	for last := false; !last && !p.blockEnds(); p.accept(";") {
		last = p.token.kind == "return" || p.token.kind == "break"
		stmts = p.statement(stmts)
	}
	p.levels--
	return stmts
}

func (p *parser) loopBody(closer string, opener token) []ast.Stmt {
	outer := p.inLoop
	p.inLoop = true
	body := p.block()
	p.inLoop = outer
	p.close(closer, opener)
	return body
}

func (p *parser) statement(before []ast.Stmt) []ast.Stmt {
	var stmt ast.Stmt
	switch opener := p.token; {
	case p.accept("if"):
		stmt = p.branches(opener)
	case p.accept("while"):
		condition := p.expression()
		p.expect("do")
		stmt = &ast.WhileStmt{Condition: condition, Stmts: p.loopBody("end", opener)}
	case p.accept("repeat"):
		body := p.loopBody("until", opener)
		stmt = &ast.RepeatStmt{Stmts: body, Condition: p.expression()}
	case p.accept("for"):
		stmt = p.forLoop(opener)
	case p.accept("do"):
		stmt = &ast.DoBlockStmt{Stmts: p.block()}
		p.close("end", opener)
	case p.accept("function"):
		stmt = p.definition(opener)
	case p.accept("local"):
		return append(before, p.local()...)
	case p.accept("return"):
		ret := &ast.ReturnStmt{}
		if !p.blockEnds() && p.token.kind != ";" {
			ret.Exprs = p.expressions()
		}
		stmt = ret
	case p.accept("break"):
		if !p.inLoop {
			p.refuse("no loop to break")
		}
		stmt = &ast.BreakStmt{}
	default:
		stmt = p.callOrAssignment()
	}
	if stmt.Line() == 0 {
		stmt.SetLine(p.lastLine)
	}
	return append(before, stmt)
}

func (p *parser) branches(opener token) ast.Stmt {
	first := &ast.IfStmt{}
	for branch := first; ; {
		branch.Condition = p.expression()
		branch.SetLine(p.expect("then").line)
		branch.Then = p.block()
		if !p.accept("elseif") {
			if p.accept("else") {
				branch.Else = p.block()
			}
			p.close("end", opener)
			return first
		}
		next := &ast.IfStmt{}
		branch.Else, branch = []ast.Stmt{next}, next
	}
}

func (p *parser) forLoop(opener token) ast.Stmt {
	name := p.name()
	if p.accept("=") {
		loop := &ast.NumberForStmt{Name: name, Init: p.expression()}
		p.expect(",")
		if loop.Limit = p.expression(); p.accept(",") {
			loop.Step = p.expression()
		}
		loop.SetLine(p.expect("do").line)
		loop.Stmts = p.loopBody("end", opener)
		return loop
	}
	if p.token.kind != "," && p.token.kind != "in" {
		p.refuse("'=' or 'in' expected")
	}
	loop := &ast.GenericForStmt{Names: p.namesAfter(name)}
	p.expect("in")
	loop.SetLine(p.line)
	loop.Exprs = p.expressions()
	p.expect("do")
	loop.Stmts = p.loopBody("end", opener)
	return loop
}

func assign(line int, target, value ast.Expr) ast.Stmt {
	return at(line, &ast.AssignStmt{Lhs: []ast.Expr{target}, Rhs: []ast.Expr{value}})
}

// definition reads "function a.b:c() end" as the assignment that it stands for.
func (p *parser) definition(opener token) ast.Stmt {
	var target ast.Expr = at(opener.line, &ast.IdentExpr{Value: p.name()})
	for p.accept(".") {
		target = p.field(target)
	}
	var params []string
	if p.accept(":") {
		target, params = p.field(target), []string{"self"}
	}
	return assign(opener.line, target, p.function(opener, params))
}

func (p *parser) local() []ast.Stmt {
	opener := p.token
	if p.accept("function") {
		name := p.name()
		return []ast.Stmt{
			at(opener.line, &ast.LocalAssignStmt{Names: []string{name}}),
			assign(opener.line, at(opener.line, &ast.IdentExpr{Value: name}), p.function(opener, nil)),
		}
	}
	stmt := &ast.LocalAssignStmt{Names: p.namesAfter(p.name())}
	if p.accept("=") {
		stmt.Exprs = p.expressions()
	}
	return []ast.Stmt{at(p.lastLine, stmt)}
}

func (p *parser) callOrAssignment() ast.Stmt {
	target, form := p.suffixed()
	if form == callForm {
		return &ast.FuncCallStmt{Expr: target}
	}
	stmt := &ast.AssignStmt{}
	for {
		if form != variableForm {
			p.refuse("syntax error")
		}
		if stmt.Lhs = append(stmt.Lhs, target); !p.accept(",") {
			break
		}
		target, form = p.suffixed()
	}
	p.expect("=")
	stmt.Rhs = p.expressions()
	return stmt
}
