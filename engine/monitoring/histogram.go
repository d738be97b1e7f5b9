package monitoring

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/redglass/redglass/engine/config"
	"github.com/redglass/redglass/engine/server"
)

func histograms(c *server.Call) error {
	commands := c.Server.Commands()
	if len(c.Args) > 2 {
		commands = nil
		for _, name := range c.Args[2:] {
			if cmd := c.Server.Command(string(name)); cmd != nil {
				commands = slices.Concat(commands, []*server.Command{cmd}, cmd.Subcommands)
			}
		}
	}
	w := c.Reply
	all, shown := w.Begin(), 0
	for _, cmd := range commands {
		if cmd.Stats.Histogram == nil {
			continue
		}
		w.Field(cmd.Name).Map(2)
		w.Field("calls").Int64(cmd.Stats.Calls)
		buckets, filled, soFar := w.Field("histogram_usec").Begin(), 0, int64(0)
		for power, calls := range cmd.Stats.Histogram {
			if soFar += calls; calls > 0 {
				w.Int(1 << power)
				w.Int64(soFar)
				filled++
			}
		}
		w.EndMap(buckets, filled)
		shown++
	}
	w.EndMap(all, shown)
	return nil
}

// installPercentiles adds the latencystats section of INFO, whose figures are rounded up to a power of two.
func installPercentiles(s *server.Server) {
	shown, percentiles := true, []float64{50, 99, 99.9}
	format := func() string { return strings.Trim(fmt.Sprint(percentiles), "[]") }
	parse := func(text string) error {
		var parsed []float64
		for word := range strings.FieldsSeq(text) {
			p, err := strconv.ParseFloat(word, 64)
			if err != nil {
				return errors.New("Invalid latency-tracking-info-percentiles parameters")
			}
			if !(0 <= p && p <= 100) {
				return errors.New("latency-tracking-info-percentiles parameters should sit between [0.0,100.0]")
			}
			parsed = append(parsed, p)
		}
		percentiles = parsed
		return nil
	}
	s.Config.Add(
		config.Bool("latency-tracking", &shown),
		config.Custom("latency-tracking-info-percentiles", format, parse).With(config.Words),
	)
	s.AddInfo("latencystats", func(info *server.Info) {
		for _, cmd := range s.Commands() {
			if cmd.Stats.Histogram == nil || !shown {
				continue
			}
			var figures []string
			for _, p := range percentiles {
				figures = append(figures, fmt.Sprintf("p%v=%d.000", p, percentile(&cmd.Stats, p)))
			}
			info.Field("latency_percentiles_usec_"+cmd.Name, strings.Join(figures, ","))
		}
	})
}

func percentile(stats *server.CommandStats, p float64) (micros int) {
	soFar := int64(0)
	for power, calls := range stats.Histogram {
		if soFar += calls; soFar > 0 && float64(soFar) >= p/100*float64(stats.Calls) {
			return 1 << power
		}
	}
	return 0
}
