package rules

import (
	"os"
	"strings"
	"testing"

	"github.com/redglass/redglass/engine"
	"github.com/redglass/redglass/engine/config"
	"github.com/redglass/redglass/engine/glob"
)

func TestTheManualListsEverySettingThatHasNoEffect(t *testing.T) {
	manual, err := os.ReadFile("../../docs/compatibility.md")
	if err != nil {
		t.Fatal(err)
	}
	_, section, _ := strings.Cut(string(manual), "## Settings with no effect")
	node, err := engine.New(engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, setting := range node.Config.All() {
		listed := false
		for i, quoted := range strings.Split(section, "`") {
			listed = listed || i%2 == 1 && glob.Match(quoted, setting.Name)
		}
		if inert := setting.Traits&config.Inert != 0; listed != inert {
			t.Errorf("%s: listed %v, without effect %v", setting.Name, listed, inert)
		}
	}
}
