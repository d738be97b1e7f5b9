//go:build !site

package site

import (
	"errors"
	"io/fs"
)

// Embedded says how to get a binary that holds the playground.
func Embedded() (fs.FS, error) {
	return nil, errors.New("this binary was built without the playground; " +
		"in a clone of the repository, `make run` serves it and `make build` writes dist/redglass with it")
}
