// Package chart draws lines over time, small enough for a side panel and cheap enough to draw at every turn.
package chart

import (
	"math"
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"
)

// The plot's margins, in CSS pixels.
const (
	left, right = 54, 10
	top, bottom = 8, 22

	defaultWidth, defaultHeight = 320, 150
	// Styles is how many lines can be told apart. Each has a colour and a pattern.
	Styles = 8
)

// A Point is one measurement. Neither number is negative.
type Point struct{ X, Y float64 }

// A Line is a series of points, in the order of X.
type Line struct {
	Name string
	// Style picks the colour and pattern, from 0 to Styles-1.
	Style  int
	Points []Point
}

// A Chart is a few lines on shared axes, which start at zero unless MinX says otherwise.
type Chart struct {
	Title string
	Lines []Line
	// Width and Height are in CSS pixels. Measure the chart's parent for the width, so that type keeps its size.
	Width, Height int
	// MaxX and MaxY fix the ends of the axes. Left at zero, they follow the data.
	MinX, MaxX, MaxY float64
	// X and Y are the units of the axes. The zero Unit is a count.
	X, Y Unit
	// Limit, unless it is zero, is a level to mark with a dashed line, such as maxmemory.
	Limit     float64
	LimitName string
}

// Render draws the chart as a figure. A screen reader is given the last value of each line.
func (c Chart) Render() g.Node {
	c.fit()
	summary := c.Title
	var lines g.Group
	for _, line := range c.Lines {
		if n := len(line.Points); n > 0 {
			last := line.Points[n-1]
			summary += "; " + line.Name + " " + c.Y.Format(last.Y)
			lines = append(lines, g.El("g", style(line.Style),
				g.El("path", g.Attr("d", c.course(line.Points))),
				g.El("circle", number("cx", c.x(last.X)), number("cy", c.y(last.Y)), number("r", 2.5))))
		}
	}
	return h.Figure(h.Class("chart"), h.FigCaption(g.Text(c.Title)),
		g.El("svg", h.Role("img"), h.Aria("label", summary), number("width", float64(c.Width)), number("height", float64(c.Height)),
			g.Attr("viewBox", "0 0 "+strconv.Itoa(c.Width)+" "+strconv.Itoa(c.Height)), c.renderAxes(), lines))
}

// fit fills in what was left at zero.
func (c *Chart) fit() {
	if c.Width < left+right+1 {
		c.Width = defaultWidth
	}
	if c.Height == 0 {
		c.Height = defaultHeight
	}
	farthest := Point{c.MinX + 1, c.Limit * 1.1} // with room for the limit's name
	for _, line := range c.Lines {
		for _, p := range line.Points {
			farthest = Point{max(farthest.X, p.X), max(farthest.Y, p.Y)}
		}
	}
	if c.MaxX <= c.MinX {
		c.MaxX = farthest.X
	}
	if c.MaxY == 0 {
		c.MaxY = c.Y.roundUp(farthest.Y)
	}
}

func (c *Chart) x(value float64) float64 {
	return left + min(max((value-c.MinX)/(c.MaxX-c.MinX), 0), 1)*float64(c.Width-left-right)
}

func (c *Chart) y(value float64) float64 {
	return top + (1-min(value/c.MaxY, 1))*float64(c.Height-top-bottom)
}

func (c *Chart) course(points []Point) string {
	course := []byte{'M'}
	for _, p := range points {
		course = append(strconv.AppendFloat(course, c.x(p.X), 'f', 1, 64), ',')
		course = append(strconv.AppendFloat(course, c.y(p.Y), 'f', 1, 64), ' ')
	}
	return string(course)
}

func (c *Chart) renderAxes() (axes g.Group) {
	level := func(class string, y float64) g.Node {
		return g.El("path", h.Class(class), g.Attr("d", c.course([]Point{{c.MinX, y}, {c.MaxX, y}})))
	}
	label := func(anchor string, x, y float64, text string) g.Node {
		return g.El("text", g.Attr("text-anchor", anchor), number("x", x), number("y", y), g.Text(text))
	}
	for i, anchor := range []string{"start", "middle", "end"} {
		x, y := c.MinX+(c.MaxX-c.MinX)*float64(i)/2, c.MaxY*float64(i)/2
		axes = append(axes, level("grid", y),
			label("end", left-6, c.y(y)+4, c.Y.Format(y)),
			label(anchor, c.x(x), float64(c.Height-5), c.X.Format(x)))
	}
	if c.Limit > 0 {
		axes = append(axes, level("limit", c.Limit), label("end", c.x(c.MaxX), c.y(c.Limit)-5, c.LimitName))
	}
	return axes
}

// Swatch is a sample of a line's style, to stand before its name.
func Swatch(lineStyle int) g.Node {
	return g.El("svg", h.Class("chart-swatch"), h.Aria("hidden", "true"), number("width", 22), number("height", 10),
		g.El("g", style(lineStyle), g.El("path", g.Attr("d", "M1 5h20"))))
}

// Legend names the lines.
func Legend(lines []Line) g.Node {
	return h.Ul(h.Class("chart-legend"), g.Map(lines, func(line Line) g.Node { return h.Li(Swatch(line.Style), g.Text(line.Name)) }))
}

func style(n int) g.Node { return h.Class("series series-" + strconv.Itoa(n%Styles)) }

func number(name string, n float64) g.Node { return g.Attr(name, decimal(n)) }

// decimal prints n with one decimal place at most.
func decimal(n float64) string { return strconv.FormatFloat(math.Round(n*10)/10, 'f', -1, 64) }
