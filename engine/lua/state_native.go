//go:build !wasm

package lua

import glua "github.com/yuin/gopher-lua"

func newState(options glua.Options) *glua.LState { return glua.NewState(options) }
