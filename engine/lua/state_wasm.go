package lua

import (
	_ "unsafe" // for go:linkname

	glua "github.com/yuin/gopher-lua"
)

// newState is what glua.NewState calls. That can also open gopher-lua's libraries, so using it would link them all,
// with its parser and os/exec, although no script can reach them. That would be a twentieth of the download.
//
//go:linkname newState github.com/yuin/gopher-lua.newLState
func newState(options glua.Options) *glua.LState
