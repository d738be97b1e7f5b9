// Package rules turns the architecture's rules into tests.
package rules

import (
	"bytes"
	"encoding/json"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const (
	root     = "../.."
	module   = "github.com/redglass/redglass/"
	maxLines = 600
)

// mayImport lists, for each part of the core, the other parts that it may use.
var mayImport = map[string][]string{
	"engine":    {"persist"},
	"persist":   {"engine"},
	"visualize": {"engine", "persist", "ui/text"},
	"ui":        {"engine", "persist", "visualize", "static"},
}

// bannedImports would let the outside world in, or add much to the download.
var bannedImports = []string{
	"os", "net", "syscall", "log", "sync", "math/rand", "crypto/rand", "hash/maphash",
	"regexp", "text/template", "html/template", "encoding/json",
}

type listedPackage struct {
	ImportPath, Dir, Export string
	GoFiles, Imports        []string
}

func TestCoreIsDeterministic(t *testing.T) {
	packages := listPackages(t, "./engine/...", "./persist/...", "./visualize/...", "./ui/...")
	checked := 0
	for path, pkg := range packages {
		part, _, _ := strings.Cut(strings.TrimPrefix(path, module), "/")
		if !strings.HasPrefix(path, module) || mayImport[part] == nil || slices.Contains(pkg.Imports, "testing") {
			continue
		}
		checked++
		for _, imported := range pkg.Imports {
			if !importAllowed(part, imported) {
				t.Errorf("%s imports %s", path, imported)
			}
		}
		for _, breach := range breaches(t, pkg, packages) {
			t.Error(breach)
		}
	}
	if checked == 0 {
		t.Error("found no packages")
	}
}

func TestEachBreachIsCaught(t *testing.T) {
	const sample = module + "tests/rules/testdata/breaches"
	packages := listPackages(t, sample)
	source, err := os.ReadFile("testdata/breaches/breaches.go")
	if err != nil {
		t.Fatal(err)
	}
	if got, want := breaches(t, packages[sample], packages), bytes.Count(source, []byte("// breach")); len(got) != want {
		t.Errorf("want %d breaches, got:\n%s", want, strings.Join(got, "\n"))
	}
}

func TestFilesStayShort(t *testing.T) {
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && slices.Contains([]string{".git", ".cache", "dist", "node_modules"}, entry.Name()) {
			return fs.SkipDir
		}
		if err != nil || !slices.Contains([]string{".go", ".ts", ".mjs"}, filepath.Ext(path)) {
			return err
		}
		text, err := os.ReadFile(path)
		if lines := bytes.Count(text, []byte("\n")); lines > maxLines {
			t.Errorf("%s has %d lines: split it by job", path, lines)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func importAllowed(part, imported string) bool {
	within := func(prefix string) bool { return imported == prefix || strings.HasPrefix(imported, prefix+"/") }
	if strings.HasPrefix(imported, module) {
		return within(module+part) || slices.ContainsFunc(mayImport[part], func(other string) bool { return within(module + other) })
	}
	return imported == "math/rand/v2" || imported == "net/url" || !slices.ContainsFunc(bannedImports, within)
}

func listPackages(t *testing.T, patterns ...string) map[string]listedPackage {
	list := exec.Command("go", append([]string{"list", "-deps", "-export", "-json"}, patterns...)...)
	list.Dir, list.Stderr = root, os.Stderr
	output, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	packages := map[string]listedPackage{}
	for decoder := json.NewDecoder(bytes.NewReader(output)); decoder.More(); {
		var pkg listedPackage
		if err := decoder.Decode(&pkg); err != nil {
			t.Fatal(err)
		}
		packages[pkg.ImportPath] = pkg
	}
	return packages
}

func breaches(t *testing.T, pkg listedPackage, all map[string]listedPackage) []string {
	positions := token.NewFileSet()
	var files []*ast.File
	for _, name := range pkg.GoFiles {
		file, err := parser.ParseFile(positions, filepath.Join(pkg.Dir, name), nil, parser.ParseComments)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, file)
	}
	exports := func(path string) (io.ReadCloser, error) { return os.Open(all[path].Export) }
	checker := types.Config{Importer: importer.ForCompiler(positions, "gc", exports)}
	info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}, Uses: map[*ast.Ident]types.Object{}}
	if _, err := checker.Check(pkg.ImportPath, positions, files, info); err != nil {
		t.Fatal(err)
	}
	var found []string
	for _, file := range files {
		found = append(found, inspect(file, positions, info)...)
	}
	return found
}
