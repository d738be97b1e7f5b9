// Package bloomview draws a Bloom filter: its layers, the bits of one, and the k bits that an item maps to.
package bloomview

import (
	"slices"

	"github.com/redglass/redglass/engine/bloom"
	"github.com/redglass/redglass/engine/trace"
	v "github.com/redglass/redglass/visualize"
	"github.com/redglass/redglass/visualize/tally"
)

// Name is the view's name.
const Name = "bloom"

const (
	probeWidth = 76
	maxCells   = 128
	// samples is how many bits are read to shade a cell that stands for more.
	samples = 32
)

// Still draws the layer that the frame's window names, or else the newest.
func Still(f *v.Frame, filter *bloom.Filter) {
	layer := len(filter.Layers()) - 1
	if f.Window.Open > 0 {
		layer = min(f.Window.Open-1, layer)
	}
	draw(f, bloom.Probe{Filter: filter, Layer: layer}, v.Plain)
	f.Tell(v.Plain, "bloom.still", filter.Len(), filter.Layers()[layer].Hashes)
}

// Follow returns the scene of a step, and keeps the tally, which may be nil.
func Follow(step trace.Step, truth *tally.Tally) v.Scene {
	scene := v.Scene{Weight: v.Notable}
	var probe bloom.Probe
	var caption v.Phrase
	tone := v.Added
	switch s := step.(type) {
	case bloom.Tested:
		probe, tone, caption, scene.Work = s.Probe, v.Visited, verdict(s, truth), "work.layers"
	case bloom.Added:
		if truth != nil {
			truth.Add(s.Item)
		}
		probe, caption = s.Probe, v.Say("bloom.added", v.Data(s.Item), len(s.Bits))
	case bloom.LayerAdded:
		probe, scene.Weight = bloom.Probe{Filter: s.Filter, Layer: s.Layer}, v.Milestone
		caption = v.Say("bloom.layer-added", s.Layer+1, s.Filter.Layers()[s.Layer].Capacity)
	default:
		return v.Scene{}
	}
	scene.Draw = func(f *v.Frame) {
		draw(f, probe, tone)
		f.Tone, f.Caption = tone, caption
	}
	return scene
}

func verdict(s bloom.Tested, truth *tally.Tally) v.Phrase {
	item := v.Data(s.Item)
	if !s.Found {
		layer := &s.Filter.Layers()[s.Layer]
		zero := slices.IndexFunc(s.Bits, func(bit uint64) bool { return !layer.IsSet(bit) })
		return v.Say("bloom.absent", item, s.Bits[zero], s.Layer+1)
	}
	if n, known := truth.Len(); known && n == s.Filter.Len() && !truth.Has(s.Item) {
		return v.Say("bloom.false-positive", item, len(s.Bits))
	}
	return v.Say("bloom.present", item, len(s.Bits))
}

func draw(f *v.Frame, p bloom.Probe, tone v.Tone) {
	layer := &p.Filter.Layers()[p.Layer]
	size := 8 * len(layer.Bits)
	cells := min(size, maxCells, f.Inner()/6)
	width := min(f.Inner()/cells, 24)
	strip := v.R((f.Width-cells*width)/2, 150, cells*width, 28)
	cellOf := func(bit uint64) int { return int(bit * uint64(cells) / uint64(size)) }
	for i := range cells {
		from, to := (i*size+cells-1)/cells, ((i+1)*size+cells-1)/cells
		ones, read := 0, min(to-from, samples)
		for bit := from; bit < from+read; bit++ {
			if layer.IsSet(uint64(bit)) {
				ones++
			}
		}
		f.Cell(v.ID("bits", p.Layer, i), v.R(strip.X+i*width, strip.Y, width, strip.H), v.Phrase{}).Shaded(ones, read).
			With(v.Unmarked).In(v.ToneIf(slices.ContainsFunc(p.Bits, func(bit uint64) bool { return cellOf(bit) == i }), tone))
	}
	scale := v.Say("bloom.bits", size)
	if size > cells {
		scale = v.Say("bloom.bits-grouped", size, (size+cells/2)/cells)
	}
	f.Label("scale", v.R(v.Margin, strip.Bottom()+4, f.Inner(), 16), scale).With(v.Small | v.Muted)
	if p.Item == nil {
		f.Note("hint", v.R(strip.X, 48, strip.W, v.NoteHeight(3)).Inset(max(strip.W-480, 0)/2, 0), v.Say("bloom.hint")).With(v.Muted)
	} else {
		drawProbes(f, p, tone, func(bit uint64) v.Point { return v.P(strip.X+cellOf(bit)*width+width/2, strip.Y) })
	}
	drawLayers(f, p, v.ToneIf(p.Item == nil, tone))
}

// drawProbes fans the item out to its bits, in the order of their positions. A 0 among them is always shown.
func drawProbes(f *v.Frame, p bloom.Probe, tone v.Tone, place func(bit uint64) v.Point) {
	layer := &p.Filter.Layers()[p.Layer]
	width := max(v.CodeWidth(len(v.ID("", 8*len(layer.Bits))), v.Small)+8, 40)
	bits := slices.Clone(p.Bits[:min(len(p.Bits), f.Inner()/(width+4), 16)])
	if zero := slices.IndexFunc(p.Bits, func(bit uint64) bool { return !layer.IsSet(bit) }); zero >= len(bits) {
		bits[0] = p.Bits[zero]
	}
	slices.Sort(bits)
	item := v.R(f.Width/2-120, v.Margin, 240, 28)
	name := v.Say("bloom.item", v.Data(p.Item), len(p.Bits))
	if len(bits) < len(p.Bits) {
		name = v.Say("bloom.item-some", v.Data(p.Item), len(p.Bits), len(bits))
	}
	f.Pill("item", item, name).In(tone)
	pitch := min(f.Inner()/len(bits), probeWidth+24)
	for i, bit := range bits {
		r := v.R((f.Width-pitch*len(bits))/2+i*pitch, 72, pitch, 38).Inset(max(pitch-probeWidth, 4)/2, 0)
		box := f.Box(v.ID("probe", i), r, v.Literal(1)).Over(v.Literal("#", bit)).In(tone).With(v.Bold)
		if !layer.IsSet(bit) {
			box.In(v.Plain).With(v.Dashed).Text = v.Literal(0)
		}
		f.Line(box.ID+"-from", item.South(), r.North())
		f.Arrow(box.ID+"-to", r.South(), place(bit)).In(box.Tone)
	}
}

func drawLayers(f *v.Frame, p bloom.Probe, tone v.Tone) {
	const width, pitch = 156, 164
	layers := p.Filter.Layers()
	count := min(len(layers), (f.Inner()+pitch-width)/pitch)
	first := min(max(p.Layer-count/2, 0), len(layers)-count)
	r := f.Row(14, 40).Inset((f.Inner()-count*pitch+pitch-width)/2, 0)
	r.W = width
	for i := first; i < first+count; i, r.X = i+1, r.X+pitch {
		l := layers[i]
		box := f.Box(v.ID("layer", i), r, v.Say("bloom.layer", i+1, len(layers))).Over(v.Literal(l.Items, " / ", l.Capacity)).
			LeadsTo(v.Window{View: f.Window.View, Open: i + 1}).Explained("bloom.layer-detail", l.Items, l.Capacity, l.Hashes)
		if i == p.Layer {
			box.With(v.Bold).In(tone)
		} else {
			box.With(v.Muted)
		}
		f.Gauge(box.ID+"-gauge", v.R(r.X+4, r.Bottom()+4, r.W-8, 5), int(l.Items), int(l.Capacity))
	}
}
