//go:build site

package site

import (
	"embed"
	"io/fs"
)

//go:embed files
var files embed.FS

// Embedded returns the playground that was built into this binary.
func Embedded() (fs.FS, error) { return fs.Sub(files, "files") }
