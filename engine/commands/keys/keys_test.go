package keys_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/redglass/redglass/engine"
)

// The counts are those of Redis 7.2.11.
func TestLazyFreeingIsCounted(t *testing.T) {
	for command, want := range map[string]int{
		"UNLINK large small missing": 1, "DEL large": 0, "FLUSHALL ASYNC": 2, "FLUSHDB ASYNC": 2, "FLUSHALL": 0,
	} {
		node, err := engine.New(engine.Options{})
		if err != nil {
			t.Fatal(err)
		}
		client := node.Session()
		client.Do("EVAL", "for i = 1, 200 do redis.call('SADD', 'large', 'm' .. i) redis.call('SADD', 'small', i) end", "0")
		client.Do(strings.Fields(command)...)
		if info := string(client.Do("INFO", "memory").Text); !strings.Contains(info, fmt.Sprintf("lazyfreed_objects:%d\r", want)) {
			t.Errorf("%s did not count %d:\n%s", command, want, info)
		}
	}
}
