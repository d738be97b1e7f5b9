package shard

import (
	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/wasm/edge/durable"
	"github.com/redglass/redglass/wasm/edge/router"
	"github.com/redglass/redglass/wasm/edge/wire"
)

// Redis forgets its scripts only when it restarts, and an object restarts after ten quiet seconds. So they are stored,
// as a file of SCRIPT LOAD commands.
type scripts struct {
	kept      map[string]struct{}
	keptBytes int64
}

// maxKeptBytes bounds what is stored. EVAL may take only half, as some programs make a new script for each call.
const maxKeptBytes = 2 << 20

const errScriptsFull = resp.Error("OOM the stored scripts have reached their limit: use SCRIPT FLUSH")

func (s *Shard) loadScripts() {
	file, loader := s.ReadFile(durable.ScriptsFile), s.Internal(server.Loader)
	s.kept, s.keptBytes = map[string]struct{}{}, int64(len(file))
	for args := range router.Commands(&s.commands, file) {
		s.kept[string(args[2])] = struct{}{}
		loader.Run(args)
	}

	for _, name := range []string{"eval", "eval_ro"} {
		s.wrap(name, func(c *server.Call, run func(*server.Call) error) error {
			err := run(c)
			if err == nil && s.keptBytes+int64(len(c.Args[1])) <= maxKeptBytes/2 {
				s.keep(c.Args[1], true)
			}
			return err
		})
	}
	s.wrap("script|load", func(c *server.Call, run func(*server.Call) error) error {
		if _, kept := s.kept[string(c.Args[2])]; !kept && s.keptBytes+int64(len(c.Args[2])) > maxKeptBytes {
			return errScriptsFull
		}
		err := run(c)
		if routed := c.Client == s.requests && c.Client.Transaction == nil; err == nil {
			s.keep(c.Args[2], !routed)
		}
		return err
	})
	s.wrap("script|flush", func(c *server.Call, run func(*server.Call) error) error {
		err := run(c)
		if err == nil {
			clear(s.kept)
			s.keptBytes = 0
			s.Out.Add(wire.Action{Kind: wire.Delete, ID: durable.ScriptsFile})
		}
		return err
	})
}

func (s *Shard) wrap(name string, around func(c *server.Call, run func(*server.Call) error) error) {
	cmd := s.Command(name)
	run := cmd.Run
	cmd.Run = func(c *server.Call) error { return around(c, run) }
}

// keep stores a script if it is new, and if share is set passes it on to the other shards.
func (s *Shard) keep(source []byte, share bool) {
	if _, kept := s.kept[string(source)]; kept {
		return
	}
	load := resp.AppendCommand(nil, []byte("SCRIPT"), []byte("LOAD"), source)
	s.Put(durable.ScriptsFile, s.keptBytes, load)
	s.kept[string(source)], s.keptBytes = struct{}{}, s.keptBytes+int64(len(load))
	for peer := range s.shards {
		if share && peer != s.index {
			s.outgoing[peer] = append(s.outgoing[peer], load...)
		}
	}
}
