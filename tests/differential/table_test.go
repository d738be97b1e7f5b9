package differential

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/tests/servers"
)

const tablePath = "testdata/commands.txt"

// TestCommandTable checks that we have each of Redis's commands, and that COMMAND says the same of it.
func TestCommandTable(t *testing.T) {
	ours := commandTable(startEngine(t))
	if *record {
		table := commandTable(startRedis(t, servers.Redis7))
		for name, row := range commandTable(startRedis(t, servers.Redis8)) {
			if table[name] == "" && ours[name] != "" {
				table[name] = row
			}
		}
		writeLines(t, tablePath, slices.Sorted(maps.Values(table)))
	}
	for _, row := range readLines(t, tablePath) {
		if name, _, _ := strings.Cut(row, " "); ours[name] != row {
			t.Errorf("\nRedis: %s\nwe:    %s", row, ours[name])
		}
	}
}

func commandTable(server subject) map[string]string {
	defer server.stop()
	server.send(defaultClient, resp.AppendCommand(nil, "COMMAND"))
	table := map[string]string{}
	for pending := parseReplies(server.collect()[defaultClient].data)[0].items; len(pending) > 0; pending = pending[1:] {
		fields := pending[0].items
		const keySpecs, subcommands = 8, 9
		pending = append(pending, fields[subcommands].items...)
		fields[keySpecs] = withItems(fields[keySpecs], withoutNotes)
		row := reply{kind: resp.Array, aggregate: true, items: fields[1:subcommands]}
		table[fields[0].text] = fields[0].text + " " + row.String()
	}
	return table
}

// withoutNotes drops the prose from a key specification.
func withoutNotes(spec reply) reply {
	if spec.items[0].text == "notes" {
		spec.items = spec.items[2:]
	}
	return spec
}
