package chart

import (
	"strings"
	"testing"
)

func TestAxesEndOnShortNumbers(t *testing.T) {
	for _, c := range []struct {
		unit      Unit
		value     float64
		end, half string
	}{
		{Count, 0, "2", "1"},
		{Count, 7, "8", "4"},
		{Count, 999, "1k", "500"},
		{Count, 41_200, "50k", "25k"},
		{Bytes, 2.5 * (1 << 20), "3 MB", "1.5 MB"},
		{Percent, 83, "90%", "45%"},
		{Milliseconds, 1200, "2 s", "1 s"},
	} {
		end := c.unit.roundUp(c.value)
		if c.unit.Format(end) != c.end || c.unit.Format(end/2) != c.half {
			t.Errorf("%v ends at %s, by way of %s", c.value, c.unit.Format(end), c.unit.Format(end/2))
		}
	}
}

func TestPointsLandOnTheirScale(t *testing.T) {
	var markup strings.Builder
	c := Chart{Title: "Hits", Width: left + 100 + right, Height: top + 100 + bottom, MaxY: 100, Y: Percent, Lines: []Line{
		{Name: "<a>", Points: []Point{{0, 0}, {5, 250}, {10, 25}}}, {Name: "empty"},
	}}
	if err := c.Render().Render(&markup); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{`d="M54.0,108.0 104.0,8.0 154.0,83.0 "`, `aria-label="Hits; &lt;a&gt; 25%"`} {
		if !strings.Contains(markup.String(), want) {
			t.Errorf("no %s in %s", want, &markup)
		}
	}
}
