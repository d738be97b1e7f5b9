package syntax

import "strings"

// A Site is a place in the source. In a lowered tree, each node's line is the index of its Site. The compiler copies
// that to the node's instructions, so a failing instruction leads to the names that Lua's error would give.
type Site struct {
	Line int
	// Operands are what the operation acts on. A call has its function, and then the receiver if it is a method's.
	Operands []Variable
	// Fence marks a placeholder, to be replaced by the instruction that closes upvalues.
	Fence bool
}

// A Variable is where a value came from. The zero Variable is a value with no name.
type Variable struct {
	// Kind is "local", "upvalue", "global", "field" or "method".
	Kind, Name string
}

// Operand returns the variable at position i, if there is one.
func (s Site) Operand(i int) Variable {
	if i < len(s.Operands) {
		return s.Operands[i]
	}
	return Variable{}
}

// An Operator is a function of the runtime that a lowered tree calls. The tree names it by a string constant, which is
// to be replaced by the function once the tree is compiled.
type Operator byte

// The operators, with their arguments.
const (
	Get       Operator = iota // table, key
	Set                       // table, key, value
	SetGlobal                 // value
	Length                    // value
	Concat                    // values...
	Modulo                    // a, b
	Power                     // a, b
	LoopBound                 // value, its role in the loop
	Identity                  // values...
	ArgTable                  // values...
	// Construct takes a number of fields, a list of lists that hold FieldsPerPiece keys and values each, and the values
	// of a last call. Construct itself stands for the key of a field that has none.
	Construct

	Operators = iota
)

// FieldsPerPiece keeps each list that Construct takes within what gopher-lua compiles correctly.
const FieldsPerPiece = 10000

const operatorPrefix = "\x00\xfe\x01 operator \xff"

// OperatorNamed returns the operator that a string constant stands for.
func OperatorNamed(constant string) (Operator, bool) {
	if code, ok := strings.CutPrefix(constant, operatorPrefix); ok && len(code) == 1 && code[0] < Operators {
		return Operator(code[0]), true
	}
	return 0, false
}
