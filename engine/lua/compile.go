package lua

import (
	"errors"

	glua "github.com/yuin/gopher-lua"

	"github.com/redglass/redglass/engine/lua/syntax"
)

// A chunk is what the functions compiled from one source share. Each has it as its last constant.
type chunk struct {
	hidden
	// source is the chunk's name. It is empty for the runtime's own code.
	source string
	sites  []syntax.Site
	bytes  int
}

func chunkOf(function *Function) *chunk {
	if function.IsG {
		return nil
	}
	constants := function.Proto.Constants
	return constants[len(constants)-1].(*chunk)
}

// compileMeter adds up what compiling allocates, as a census cannot see the tree.
type compileMeter struct {
	*VM
	bytes int
}

func (m *compileMeter) Charge(bytes int) {
	m.bytes += bytes
	m.Hold(m.bytes)
	m.Spend(bytes / bytesPerStep)
}

// Compile returns the function for a chunk, or its syntax error. A name such as "@user_script" is shown without the @.
func (c Call) Compile(source, name string, globals *Table) (function *Function, err error) {
	defer func() {
		if caught := recover(); caught != nil {
			fault, ok := caught.(*syntax.Error)
			if !ok {
				panic(caught)
			}
			err = errors.New(position(name, fault.Line) + fault.Message)
		}
	}()
	meter := &compileMeter{VM: c.VM}
	tree := syntax.Lower(syntax.Parse(source, meter), meter)
	proto, err := glua.Compile(tree.Stmts, "")
	if fault, ok := errors.AsType[*glua.CompileError](err); ok {
		line := max(tree.Sites[min(fault.Line, len(tree.Sites)-1)].Line, 1)
		return nil, errors.New(position(name, line) + "function or expression too complex")
	}
	if !tree.UsesDots {
		proto.IsVarArg = 0
	}
	shared := &chunk{source: name, sites: tree.Sites, bytes: len(source)}
	c.link(proto, shared)
	c.Charge(shared.bytes)
	return &Function{Proto: proto, Env: globals}, nil
}

// link fills in what the lowered tree could only name.
func (vm *VM) link(proto *glua.FunctionProto, shared *chunk) {
	const opcodeShift, operandMask = 26, 1<<26 - 1
	for i, constant := range proto.Constants {
		if text, ok := constant.(String); ok {
			if op, ok := syntax.OperatorNamed(string(text)); ok {
				proto.Constants[i] = vm.operators[op]
			}
		}
	}
	for pc, site := range proto.DbgSourcePositions {
		if int(proto.Code[pc]>>opcodeShift) == glua.OP_LOADNIL && shared.sites[site].Fence {
			proto.Code[pc] = proto.Code[pc]&operandMask | uint32(glua.OP_CLOSE)<<opcodeShift
		}
	}
	proto.IsVarArg &^= glua.VarArgNeedsArg
	proto.Constants = append(proto.Constants, shared)

	// The compiler leaves some 16 KB of spare room in each function.
	proto.Code = append([]uint32(nil), proto.Code...)
	proto.DbgSourcePositions = append([]int(nil), proto.DbgSourcePositions...)
	proto.DbgCalls, proto.DbgLocals = nil, nil
	const protoBytes = 2048
	shared.bytes += protoBytes + len(proto.Code)*instructionBytes
	for _, inner := range proto.FunctionPrototypes {
		vm.link(inner, shared)
	}
}
