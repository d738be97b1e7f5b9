package server

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/redglass/redglass/engine/config"
)

// Settings are those that the core reads. Each subsystem keeps its own.
type Settings struct {
	Port, Databases, Hz, MaxClients int
	MaxBulkBytes, QueryBufferLimit  int
	MaxMemory                       int
	IdleSeconds                     int64
	ProtectedMode, ActiveRehashing  bool
	LazyExpire, LazyServerDel       bool
	DebugCommand, ProtectedConfigs  Gate
	OutputLimits                    [3]OutputLimit
	// CronPaused is set by DEBUG PAUSE-CRON.
	CronPaused bool

	lowestOutputLimit int
}

// A Gate says who may use a dangerous feature.
type Gate uint8

// The gates, in the order no, yes, local.
const (
	Nobody Gate = iota
	Everybody
	LocalClients
)

// Allows reports whether the client may pass.
func (g Gate) Allows(c *Client) bool { return g == Everybody || g == LocalClients && c.IsLocal() }

func (s *Server) addSettings() {
	const megabyte = 1 << 20
	set := &s.Settings
	*set = Settings{
		Port: 6379, Databases: 16, Hz: 10, MaxClients: 10000, ProtectedMode: true, ActiveRehashing: true,
		MaxBulkBytes: cmp.Or(s.Host.MaxValueBytes, 512*megabyte), QueryBufferLimit: 1024 * megabyte,
		OutputLimits:      [3]OutputLimit{{}, {256 * megabyte, 64 * megabyte, 60}, {32 * megabyte, 8 * megabyte, 60}},
		lowestOutputLimit: 8 * megabyte,
	}
	s.Config.Add(
		config.Int("port", &set.Port, 0, math.MaxUint16),
		config.Int("databases", &set.Databases, 1, math.MaxInt32).With(config.Immutable),
		set.hzSetting(),
		config.Int("maxclients", &set.MaxClients, 1, math.MaxUint32),
		config.Int("timeout", &set.IdleSeconds, 0, math.MaxInt32),
		config.Bool("protected-mode", &set.ProtectedMode),
		config.Bool("activerehashing", &set.ActiveRehashing),
		config.Bool("lazyfree-lazy-expire", &set.LazyExpire),
		config.Bool("lazyfree-lazy-server-del", &set.LazyServerDel),
		config.Memory("proto-max-bulk-len", &set.MaxBulkBytes, megabyte, cmp.Or(s.Host.MaxValueBytes, config.NoMax)),
		config.Memory("client-query-buffer-limit", &set.QueryBufferLimit, megabyte, config.NoMax),
		config.Custom("client-output-buffer-limit", set.formatOutputLimits, set.parseOutputLimits).With(config.Words),
		config.Enum("enable-debug-command", &set.DebugCommand, "no", "yes", "local").With(config.Immutable),
		config.Enum("enable-protected-configs", &set.ProtectedConfigs, "no", "yes", "local").With(config.Immutable),
	)
	limits := &s.Env.Limits
	s.Config.Add(
		config.Int("hash-max-listpack-entries", &limits.HashListpackEntries, 0, config.NoMax).Also("hash-max-ziplist-entries"),
		config.Memory("hash-max-listpack-value", &limits.HashListpackValue, 0, config.NoMax).Also("hash-max-ziplist-value"),
		config.Int("set-max-intset-entries", &limits.SetIntsetEntries, 0, config.NoMax),
		config.Int("set-max-listpack-entries", &limits.SetListpackEntries, 0, config.NoMax),
		config.Int("set-max-listpack-value", &limits.SetListpackValue, 0, config.NoMax),
		config.Int("zset-max-listpack-entries", &limits.ZSetListpackEntries, 0, config.NoMax).Also("zset-max-ziplist-entries"),
		config.Memory("zset-max-listpack-value", &limits.ZSetListpackValue, 0, config.NoMax).Also("zset-max-ziplist-value"),
		config.Int("list-max-listpack-size", &limits.ListListpackSize, math.MinInt32, math.MaxInt32).Also("list-max-ziplist-size"),
		config.Int("list-compress-depth", &limits.ListCompressDepth, 0, math.MaxInt32),
		config.Memory("stream-node-max-bytes", &limits.StreamNodeBytes, 0, config.NoMax),
		config.Int("stream-node-max-entries", &limits.StreamNodeEntries, 0, config.NoMax),
		config.Memory("hll-sparse-max-bytes", &limits.HLLSparseBytes, 0, config.NoMax),
	)
}

// hzSetting accepts any rate and then clamps it, as Redis does.
func (set *Settings) hzSetting() *config.Setting {
	hz := config.Int("hz", &set.Hz, 0, math.MaxInt32)
	store := hz.Set
	hz.Set = func(text string) error {
		err := store(text)
		set.Hz = min(max(set.Hz, 1), 500)
		return err
	}
	return hz
}

func outputClasses() []string { return []string{"normal", "slave", "pubsub"} }

func (set *Settings) formatOutputLimits() string {
	var parts []string
	for class, limit := range set.OutputLimits {
		parts = append(parts, fmt.Sprint(outputClasses()[class], " ", limit.Hard, limit.Soft, limit.SoftSeconds))
	}
	return strings.Join(parts, " ")
}

func (set *Settings) parseOutputLimits(text string) error {
	words, limits := strings.Fields(strings.ReplaceAll(strings.ToLower(text), "replica", "slave")), set.OutputLimits
	if len(words)%4 != 0 {
		return errors.New("Wrong number of arguments in buffer limit configuration.")
	}
	for group := range slices.Chunk(words, 4) {
		class := slices.Index(outputClasses(), group[0])
		if class < 0 {
			return errors.New("Invalid client class specified in buffer limit configuration.")
		}
		hard, hardOK := config.ParseSize(group[1])
		soft, softOK := config.ParseSize(group[2])
		seconds, err := strconv.ParseInt(group[3], 10, 32)
		if !hardOK || !softOK || err != nil || seconds < 0 {
			return errors.New("Error in hard, soft or soft_seconds setting in buffer limit configuration.")
		}
		limits[class] = OutputLimit{hard, soft, seconds}
	}
	set.OutputLimits, set.lowestOutputLimit = limits, math.MaxInt
	for _, limit := range limits {
		set.lowestOutputLimit = min(set.lowestOutputLimit, cmp.Or(limit.Hard, math.MaxInt), cmp.Or(limit.Soft, math.MaxInt))
	}
	return nil
}
