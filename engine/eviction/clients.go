package eviction

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/redglass/redglass/engine/config"
	"github.com/redglass/redglass/engine/server"
)

// clientLimit is maxmemory-clients: it closes the clients with the largest buffers while all together hold too much.
type clientLimit struct {
	server  *server.Server
	amount  int
	percent bool // of maxmemory
	evicted int
}

func installClientLimit(s *server.Server) {
	l := &clientLimit{server: s}
	s.Config.Add(config.Custom("maxmemory-clients", l.format, l.parse))
	s.Hooks.Cron = append(s.Hooks.Cron, l.enforce)
	s.Hooks.ResetStats = append(s.Hooks.ResetStats, func() { l.evicted = 0 })
	s.AddInfo("stats", func(info *server.Info) { info.Field("evicted_clients", l.evicted) })
}

func (l *clientLimit) format() string {
	if l.percent {
		return strconv.Itoa(l.amount) + "%"
	}
	return strconv.Itoa(l.amount)
}

func (l *clientLimit) parse(text string) error {
	digits, percent := strings.CutSuffix(text, "%")
	amount, ok := config.ParseSize(digits)
	if !ok {
		return errors.New("argument must be a memory or percent value")
	}
	if percent && amount > 100 {
		return errors.New("percentage argument must be less or equal to 100")
	}
	l.amount, l.percent = amount, percent
	return nil
}

func (l *clientLimit) enforce() {
	// A lower limit would shut out even the client that comes to raise it.
	const floor = 128 << 10
	limit := l.amount
	if l.percent {
		limit = l.server.Settings.MaxMemory / 100 * l.amount
	}
	if limit == 0 {
		return
	}
	clients := slices.DeleteFunc(slices.Clone(l.server.Clients()), func(c *server.Client) bool {
		return c.Role != server.Normal || c.Flags&server.NoEvict != 0
	})
	slices.SortStableFunc(clients, func(a, b *server.Client) int { return cmp.Compare(a.Footprint(), b.Footprint()) })
	total := 0
	for _, client := range clients {
		if total += client.Footprint(); total > max(limit, floor) {
			l.evicted++
			client.Abort()
		}
	}
}
