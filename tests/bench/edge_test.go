package bench

import "testing"

func BenchmarkEdgeBesideFetch(b *testing.B) { benchmarkEdge(b, "fetch") }
func BenchmarkEdgeBesideRPC(b *testing.B)   { benchmarkEdge(b, "RPC") }

func benchmarkEdge(b *testing.B, transport string) {
	title := "Durable Object in local workerd, 16 connections, beside one in plain JavaScript that is reached by " + transport
	t := newTable(b, title, "requests/s", "plain object", "0.9x on GET, 2x on 100 SET")
	for _, c := range []struct {
		name, command string
		batch         int
	}{{"GET", "GET", 1}, {"SET", "SET", 1}, {"100 GET", "GET", 100}, {"100 SET", "SET", 100}} {
		if wanted(c.name) {
			input := map[string]any{"command": c.command, "batch": c.batch, "transport": transport, "rounds": *rounds}
			rates := runScript[struct{ Ours, Theirs []float64 }](b, "edge.mjs", input)
			t.add(c.name, median(rates.Ours), median(rates.Theirs))
		}
	}
}
