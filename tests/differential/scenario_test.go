package differential

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/redglass/redglass/engine/resp"
)

const (
	casePrefix    = "== "
	replyIndent   = "  "
	defaultClient = "a"
)

func TestScenarios(t *testing.T) {
	eachFile(t, "scenarios", func(t *testing.T, path string) {
		lines := readLines(t, path)
		if *record {
			oracle := oracleFor(lines)
			var recorded []string
			for _, script := range splitCases(lines) {
				recorded = append(recorded, play(t, startRedis(t, oracle), script)...)
			}
			lines = recorded
			writeLines(t, path, lines)
		}
		firstLine := 1
		for _, script := range splitCases(lines) {
			if slices.ContainsFunc(script, func(line string) bool { return !isRemark(line) }) {
				t.Run(strings.TrimPrefix(script[0], casePrefix), func(t *testing.T) {
					reportDifferences(t, path, firstLine, script, play(t, startEngine(t), script))
				})
			}
			firstLine += len(script)
		}
	})
}

func splitCases(lines []string) [][]string {
	return splitBefore(lines, func(line string) bool { return strings.HasPrefix(line, casePrefix) })
}

// splitSteps groups each line with the replies under it.
func splitSteps(lines []string) [][]string {
	return splitBefore(lines, func(line string) bool { return !strings.HasPrefix(line, replyIndent) })
}

func splitBefore(lines []string, starts func(string) bool) (groups [][]string) {
	for _, line := range lines {
		if starts(line) || groups == nil {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], line)
	}
	return groups
}

func reportDifferences(t *testing.T, path string, line int, want, got []string) {
	gotSteps := splitSteps(got)
	for i, step := range splitSteps(want) {
		if !slices.Equal(step, gotSteps[i]) {
			t.Errorf("%s:%d: %s\nRedis:\n%s\nwe:\n%s", path, line, step[0],
				strings.Join(step[1:], "\n"), strings.Join(gotSteps[i][1:], "\n"))
		}
		line += len(step)
	}
}

// play returns the script with the server's replies in place of the recorded ones.
func play(t *testing.T, server subject, script []string) (transcript []string) {
	defer server.stop()
	for _, step := range splitSteps(script) {
		line := step[0]
		transcript = append(transcript, line)
		if isRemark(line) || strings.HasPrefix(line, casePrefix) {
			continue
		}
		sender, compare := perform(t, server, line)
		all := server.collect()
		transcript = append(transcript, describe("", all[sender], compare)...)
		delete(all, sender)
		for _, client := range slices.Sorted(maps.Keys(all)) {
			transcript = append(transcript, describe(client+": ", all[client], compare)...)
		}
	}
	return transcript
}

func perform(t *testing.T, server subject, line string) (sender string, compare []way) {
	if client, ok := strings.CutPrefix(line, "close "); ok {
		server.hangUp(client)
		return "", nil
	}
	if digits, ok := strings.CutPrefix(line, "advance "); ok {
		ms, err := strconv.Atoi(digits)
		if err != nil {
			t.Fatal(err)
		}
		server.advance(time.Duration(ms) * time.Millisecond)
		return "", nil
	}
	prompt, command, ok := strings.Cut(line, "> ")
	if !ok {
		t.Fatalf("not a step: %s", line)
	}
	words := splitWords(t, command)
	sender, request := defaultClient, resp.AppendCommand(nil, words...)
	for word := range strings.FieldsSeq(prompt) {
		switch {
		case word == "raw":
			request = []byte(strings.Join(words, ""))
		case ways[word] != nil:
			compare = append(compare, ways[word])
		default:
			sender = word
		}
	}
	server.send(sender, request)
	return sender, compare
}

func describe(label string, got received, compare []way) (lines []string) {
	for _, r := range parseReplies(got.data) {
		lines = append(lines, replyIndent+label+normalize(r, compare))
	}
	if got.closed {
		lines = append(lines, replyIndent+label+"(closed)")
	}
	return lines
}

func normalize(r reply, compare []way) string {
	for _, change := range compare {
		r = change(r)
	}
	return r.String()
}
