package text

import (
	_ "embed"
	"strings"
)

//go:embed summaries.zh.txt
var chineseSummaries string

// Summary returns what a command, such as "CONFIG GET", does. The command table has the English.
func (l Lang) Summary(command, english string) string {
	if strings.HasSuffix(command, " HELP") {
		command = "HELP"
	}
	_, rest, found := strings.Cut(chineseSummaries, "\n"+command+": ")
	if l == English || !found {
		return english
	}
	summary, _, _ := strings.Cut(rest, "\n")
	return summary
}
