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

// Cost returns a command's complexity, such as "O(1) each", which the command table has in English.
func (l Lang) Cost(english string) string {
	if order, found := strings.CutSuffix(english, " each"); found {
		return l.Text("console.cost-each", order)
	}
	if order, found := strings.CutSuffix(english, " a call"); found {
		return l.Text("console.cost-call", order)
	}
	return english
}
