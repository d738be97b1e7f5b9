package rules

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// anyOrder, in a comment on or above a loop over a map, promises that its outcome is the same in every order.
const anyOrder = "any order"

const mapOrder = "depends on map order: sort, or say in a comment why " + anyOrder + " will do"

var clockFunctions = []string{"Now", "Since", "Until", "Sleep", "After", "AfterFunc", "Tick", "NewTimer", "NewTicker"}

// inspect describes whatever in the file could make two runs with the same inputs differ.
func inspect(file *ast.File, positions *token.FileSet, info *types.Info) (found []string) {
	excused := map[int]bool{}
	for _, comment := range file.Comments {
		if strings.Contains(strings.ToLower(comment.Text()), anyOrder) {
			line := positions.Position(comment.End()).Line
			excused[line], excused[line+1] = true, true
		}
	}
	ast.PreorderStack(file, nil, func(node ast.Node, parents []ast.Node) bool {
		if function, ok := node.(*ast.FuncDecl); ok && function.Name.Name == "init" {
			return false
		}
		position := positions.Position(node.Pos())
		if reason := judge(node, parents, info); reason != "" && (reason != mapOrder || !excused[position.Line]) {
			found = append(found, fmt.Sprintf("%s: %s", position, reason))
		}
		return true
	})
	return found
}

func judge(node ast.Node, parents []ast.Node, info *types.Info) string {
	switch node := node.(type) {
	case *ast.GoStmt, *ast.SelectStmt:
		return "uses concurrency"
	case *ast.RangeStmt:
		if _, isMap := info.TypeOf(node.X).Underlying().(*types.Map); isMap {
			return mapOrder
		}
	case *ast.AssignStmt:
		if slices.ContainsFunc(node.Lhs, func(target ast.Expr) bool { return isPackageState(target, info) }) {
			return "changes package state"
		}
	case *ast.IncDecStmt:
		if isPackageState(node.X, info) {
			return "changes package state"
		}
	case *ast.SelectorExpr:
		switch pkg, name := qualifiedFunction(node, info); {
		case pkg == "time" && slices.Contains(clockFunctions, name):
			return "reads the wall clock"
		case pkg == "math/rand/v2" && !strings.HasPrefix(name, "New"):
			return "draws from the global random source"
		case pkg == "maps" && slices.Contains([]string{"All", "Keys", "Values"}, name) && !isSorted(parents, info):
			return mapOrder
		}
	}
	return ""
}

func qualifiedFunction(expr ast.Expr, info *types.Info) (pkg, name string) {
	if selector, ok := expr.(*ast.SelectorExpr); ok {
		if function, ok := info.Uses[selector.Sel].(*types.Func); ok && function.Signature().Recv() == nil {
			return function.Pkg().Path(), function.Name()
		}
	}
	return "", ""
}

// isSorted reports whether the call that parents end in is itself the argument of slices.Sorted or its kin.
func isSorted(parents []ast.Node, info *types.Info) bool {
	outer, ok := parents[len(parents)-2].(*ast.CallExpr)
	if !ok {
		return false
	}
	pkg, name := qualifiedFunction(outer.Fun, info)
	return pkg == "slices" && strings.HasPrefix(name, "Sorted")
}

func isPackageState(target ast.Expr, info *types.Info) bool {
	switch target := target.(type) {
	case *ast.Ident:
		variable, ok := info.Uses[target].(*types.Var)
		return ok && variable.Kind() == types.PackageVar
	case *ast.SelectorExpr:
		return isPackageState(target.Sel, info) || isPackageState(target.X, info)
	case *ast.IndexExpr:
		return isPackageState(target.X, info)
	case *ast.StarExpr:
		return isPackageState(target.X, info)
	}
	return false
}
