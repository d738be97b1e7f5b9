package main

import (
	"regexp"
	"slices"
	"strconv"
)

// A split moves the functions of some packages into a second module, which shares the first one's memory, globals
// and function table, so the two are still one program. Each moved function leaves a stub that calls the import
// "rest.load" and then its own slot in the table. To serve that import, the host instantiates the second module with
// the first one's exports as "main", and that puts the real functions in their slots.
type split struct {
	sections map[byte][]byte
	// Functions are numbered after the imports. The rest of these are by a function's place in the code section.
	imports   int
	firstSlot int
	types     []int
	bodies    [][]byte
	moved     []bool
}

const (
	kindFunction = iota
	kindTable
	kindMemory
	kindGlobal
)

// splitModule needs the name section, and leaves it out. The packages are import paths, each with those below it.
func splitModule(module []byte, packages []string) (first, rest []byte) {
	s := split{sections: map[byte][]byte{}}
	var names []byte
	for id, section := range sections(module) {
		if in := (reader{section}); id == customSection && string(in.sized()) == "name" {
			names = in.rest
		}
		s.sections[id] = section
	}
	s.imports = s.open(importSection).number()
	in := s.open(functionSection)
	s.types = in.numbers(in.number())
	in = s.open(elementSection)
	in.numbers(2) // one segment, for table 0, which lists every function in order
	s.firstSlot = in.instruction().operand
	in = s.open(codeSection)
	for range in.number() {
		s.bodies = append(s.bodies, in.sized())
	}
	s.choose(names, packages)
	return s.first(module[:headerBytes]), s.rest(module[:headerBytes])
}

func (s *split) open(id byte) *reader { return &reader{s.sections[id]} }

// choose marks the packages' functions, less those that run at start-up: each init and Install, and what they call.
func (s *split) choose(names []byte, packages []string) {
	var prefixes string
	for _, path := range packages {
		prefixes += "|" + regexp.QuoteMeta(regexp.MustCompile(`[^\w.]`).ReplaceAllString(path, "_")) // as the linker does
	}
	chosen := regexp.MustCompile(`^(` + prefixes[1:] + `)[._]`)
	startsUp := regexp.MustCompile(`\.(init|Install)(\.\d+)?$`)

	s.moved = make([]bool, len(s.bodies))
	var kept []int
	in := reader{names}
	in.numbers(2) // the id and size of the function names
	for range in.number() {
		f, name := in.number()-s.imports, in.sized()
		if s.moved[f] = chosen.Match(name); startsUp.Match(name) {
			kept = append(kept, f)
		}
	}
	for i := 0; i < len(kept); i++ {
		if f := kept[i]; f >= 0 && s.moved[f] {
			s.moved[f] = false
			replaceCalls(s.bodies[f], func(callee int) []byte {
				kept = append(kept, callee-s.imports)
				return nil
			})
		}
	}
}

// first returns the module that loads first. Its new import moves every other function up by one.
func (s *split) first(header []byte) []byte {
	renumber := func(f int) int {
		if f >= s.imports {
			return f + 1
		}
		return f
	}
	var slots, code, exports [][]byte
	for f, body := range s.bodies {
		body = replaceCalls(body, func(callee int) []byte { return appendOp(nil, opCall, renumber(callee)) })
		if s.moved[f] {
			body = slices.Concat(appendOp([]byte{0}, opCall, s.imports), []byte{opLocalGet, pc}, s.callSlot(f), []byte{opEnd})
		}
		slots, code = append(slots, number(renumber(s.imports+f))), append(code, sized(body))
	}
	in := s.open(exportSection)
	for range in.number() {
		name, kind, index := in.sized(), in.take(1)[0], in.number()
		if kind == kindFunction {
			index = renumber(index)
		}
		exports = append(exports, appendOp(sized(name), kind, index))
	}
	exports = append(exports, appendOp(sized("table"), kindTable, 0))
	for i := range s.open(globalSection).number() {
		exports = append(exports, appendOp(sized(globalName(i)), kindGlobal, i))
	}
	load := appendOp(slices.Concat(sized("rest"), sized("load")), kindFunction, s.open(typeSection).number())
	return join(header, map[byte][]byte{
		typeSection:     extend(s.sections[typeSection], []byte{typeFunction, 0, 0}),
		importSection:   extend(s.sections[importSection], load),
		functionSection: s.sections[functionSection],
		tableSection:    s.sections[tableSection],
		memorySection:   s.sections[memorySection],
		globalSection:   s.sections[globalSection],
		exportSection:   vector(exports),
		elementSection:  vector([][]byte{element(s.firstSlot, slots...)}),
		codeSection:     vector(code),
		dataSection:     s.sections[dataSection],
	})
}

// rest returns the second module, in which every call goes through the table.
func (s *split) rest(header []byte) []byte {
	shared := func(name string, description ...byte) []byte {
		return slices.Concat(sized("main"), sized(name), description)
	}
	imports := [][]byte{shared("table", kindTable, typeFunctionRef, 0, 0), shared("memory", kindMemory, 0, 0)}
	in := s.open(globalSection)
	for i := range in.number() {
		imports = append(imports, append(shared(globalName(i), kindGlobal), in.take(2)...))
		in.instruction() // the first value
		in.instruction()
	}
	var types, elements, code [][]byte
	for f, body := range s.bodies {
		if s.moved[f] {
			types, elements = append(types, number(s.types[f])), append(elements, element(s.firstSlot+f, number(len(code))))
			code = append(code, sized(replaceCalls(body, func(callee int) []byte { return s.callSlot(callee - s.imports) })))
		}
	}
	return join(header, map[byte][]byte{
		typeSection:     s.sections[typeSection],
		importSection:   vector(imports),
		functionSection: vector(types),
		elementSection:  vector(elements),
		codeSection:     vector(code),
	})
}

func (s *split) callSlot(f int) []byte {
	return append(appendOp(appendSigned([]byte{opI32Const}, s.firstSlot+f), opCallIndirect, s.types[f]), 0)
}

func replaceCalls(body []byte, replace func(callee int) []byte) []byte {
	in := reader{body}
	in.numbers(2 * in.number())
	out := slices.Clone(body[:len(body)-len(in.rest)])
	for len(in.rest) > 0 {
		if next := in.instruction(); next.op == opCall {
			out = append(out, replace(next.operand)...)
		} else {
			out = append(out, next.bytes...)
		}
	}
	return out
}

func globalName(i int) string { return "global" + strconv.Itoa(i) }

// element puts functions in the table from a slot on.
func element(slot int, functions ...[]byte) []byte {
	return append(segmentAt(slot), vector(functions)...)
}
