package isolate

import (
	"encoding/json"
	"os"
	"testing"
)

// Every release must open these rows: a snapshot, a log after it, and a cached script.
func TestAShardStoredByVersion1Opens(t *testing.T) {
	h := start(t)
	rows, err := os.ReadFile("testdata/rows-v1.json")
	if err == nil {
		err = json.Unmarshal(rows, &h.tables[0])
	}
	if err != nil {
		t.Fatal(err)
	}
	h.expect(
		h.do("GET text", "EXPIRETIME lease", "HGET user name", "ZSCORE board b", "LINDEX queue 1", "XLEN log",
			"EVALSHA bc70ae583496ef68242126e5f723b4224435af02 0"),
		`[{"result":"hello"},{"result":4102444800},{"result":"Ada"},{"result":"2"},{"result":"b"},{"result":1},{"result":7}]`)
}
