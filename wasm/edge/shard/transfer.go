package shard

import (
	"runtime"

	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/persist"
	"github.com/redglass/redglass/wasm/edge/rest"
	"github.com/redglass/redglass/wasm/edge/wire"
)

// exportPiece keeps the file out of linear memory, which has no room for a second copy of the data.
func (s *Shard) exportPiece() {
	if s.export == nil {
		return
	}
	piece, last, _ := s.export.Step() // nothing runs between its steps that could abort it
	s.Out.Add(wire.Action{Kind: wire.Piece, Body: piece})
	if last {
		s.export = nil
	} else {
		s.Out.Add(wire.Action{Kind: wire.Again})
	}
}

// importFile drops the old data first if it is to be replaced, as both may not fit. A failure undoes that too.
func (s *Shard) importFile(file []byte, flags wire.Flags) {
	imported, err := s.Store.BeginImport([]persist.File{{Name: "the upload", Data: file}})
	commit := imported.Merge
	if flags&wire.Replace != 0 && err == nil {
		s.run(resp.AppendCommand(nil, "FLUSHALL"), 0)
		commit = imported.Replace
		runtime.GC()
	}
	for done := false; err == nil && !done; runtime.Gosched() {
		done, err = imported.Step()
	}
	if err == nil {
		err = commit()
	}
	if err != nil {
		s.failure = &wire.Failure{Status: wire.StatusBadRequest, Text: server.ErrorText(err)}
		return
	}
	keys, _, expired := imported.Counts()
	s.Out.Reply(wire.StatusOK, rest.Object{}.Int("keys", keys).Int("expired", expired))
}
