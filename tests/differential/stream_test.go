package differential

import (
	"flag"
	"fmt"
	"hash/crc32"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/tests/servers"
)

const (
	recordedSeeds      = 6
	streamLength       = 1000
	repliesPerChecksum = 100
	shrinkTime         = 10 * time.Second
)

var seeds = flag.Int("seeds", recordedSeeds, "how many random streams to run for each generator")

func TestStreams(t *testing.T) {
	pools := readLines(t, "testdata/pools.txt")
	eachFile(t, "streams", func(t *testing.T, path string) {
		lines := slices.Concat(pools, readLines(t, path))
		oracle := oracleFor(lines)
		recordingPath := filepath.Join("testdata", "recordings", filepath.Base(path))
		if *record {
			recording := make([]string, recordedSeeds)
			for seed := range recording {
				recording[seed] = checksums(run(startRedis(t, oracle), parseGenerator(t, lines).stream(seed, streamLength)))
			}
			writeLines(t, recordingPath, recording)
		}
		recording := readLines(t, recordingPath)
		for seed := 0; seed < *seeds && !t.Failed(); seed++ {
			t.Run(fmt.Sprintf("seed%d", seed), func(t *testing.T) {
				commands := parseGenerator(t, lines).stream(seed, streamLength)
				ours := run(startEngine(t), commands)
				if _, err := oracle(); err == nil || seed >= recordedSeeds {
					compareLive(t, oracle, commands, ours)
				} else {
					t.Logf("comparing with the recording alone: %v", err)
				}
				if seed < recordedSeeds && checksums(ours) != recording[seed] {
					t.Errorf("the replies differ from %s; if the generator has changed, run with -record\n"+
						"checksums of each %d replies:\nRedis: %s\nwe:    %s",
						recordingPath, repliesPerChecksum, recording[seed], checksums(ours))
				}
			})
		}
	})
}

// run sends the commands as one pipeline and returns a reply for each.
func run(server subject, commands []command) []string {
	defer server.stop()
	var pipeline []byte
	for _, c := range commands {
		pipeline = resp.AppendCommand(pipeline, c.words...)
	}
	server.send(defaultClient, pipeline)
	got := parseReplies(server.collect()[defaultClient].data)
	replies := slices.Repeat([]string{"(no reply)"}, len(commands))
	for i, r := range got[:min(len(got), len(commands))] {
		var compare []way
		for _, name := range commands[i].ways {
			compare = append(compare, ways[name])
		}
		replies[i] = normalize(r, compare)
	}
	if len(got) > len(commands) {
		replies[len(replies)-1] += " (and more replies)"
	}
	return replies
}

func checksums(replies []string) string {
	var sums []string
	for group := range slices.Chunk(replies, repliesPerChecksum) {
		sums = append(sums, fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(strings.Join(group, "\n")))))
	}
	return strings.Join(sums, " ")
}

func compareLive(t *testing.T, oracle servers.Program, commands []command, ours []string) {
	theirs := run(startRedis(t, oracle), commands)
	if slices.Equal(ours, theirs) {
		return
	}
	// Shrinking drops ever smaller runs of commands, so long as some reply still differs.
	cutAtDifference := func() {
		for i := range commands {
			if ours[i] != theirs[i] {
				commands, ours, theirs = commands[:i+1], ours[:i+1], theirs[:i+1]
				return
			}
		}
	}
	cutAtDifference()
	deadline := time.Now().Add(shrinkTime)
	for size := len(commands) / 2; size > 0; size /= 2 {
		for start := 0; start+size < len(commands) && time.Now().Before(deadline); {
			fewer := slices.Concat(commands[:start], commands[start+size:])
			if a, b := run(startEngine(t), fewer), run(startRedis(t, oracle), fewer); slices.Equal(a, b) {
				start += size
			} else {
				commands, ours, theirs = fewer, a, b
				cutAtDifference()
			}
		}
	}
	var scenario strings.Builder
	for _, c := range commands {
		fmt.Fprintln(&scenario, c)
	}
	t.Fatalf("the last reply of this scenario differs:\n%sRedis: %s\nwe:    %s\nreplay: go test ./tests/differential -seeds %d -run '%s$'",
		&scenario, theirs[len(theirs)-1], ours[len(ours)-1], *seeds, t.Name())
}

var plainWord = regexp.MustCompile(`^[!#-&(-~]+$`)

// String returns the command as a line of a scenario.
func (c command) String() string {
	line := []byte(strings.Join(c.ways, " ") + ">")
	for _, word := range c.words {
		if line = append(line, ' '); plainWord.MatchString(word) {
			line = append(line, word...)
		} else {
			line = resp.AppendQuoted(line, []byte(word))
		}
	}
	return string(line)
}
