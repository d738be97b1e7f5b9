package persist

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/redglass/redglass/engine/config"
	"github.com/redglass/redglass/engine/number"
)

// An Fsync is a value of appendfsync.
type Fsync uint8

// The policies.
const (
	FsyncEverySecond Fsync = iota
	FsyncAlways
	FsyncNo
)

// A SavePoint calls for a save once there have been this many changes and this many seconds since the last.
type SavePoint struct {
	Seconds, Changes int64
}

// Settings are the store's part of redis.conf.
type Settings struct {
	DBFileName, AppendFileName, AppendDirName string

	SavePoints                          []SavePoint
	Compress, Checksum, StopOnSaveError bool
	// KeySaveDelay slows a snapshot by this many microseconds a key.
	KeySaveDelay int64

	AppendOnly                                          bool
	Fsync                                               Fsync
	NoFsyncOnRewrite                                    bool
	RDBPreamble, Timestamps, LoadTruncated, KeepHistory bool
	RewritePercent, RewriteMinSize                      int64

	SyncSavesInSteps, SyncRewritesInSteps bool
	ShutdownSeconds                       int64
}

func (set *Settings) syncsInSteps(purpose Purpose) bool {
	if purpose == Rewriting {
		return set.SyncRewritesInSteps
	}
	return set.SyncSavesInSteps
}

func (s *Store) addSettings() {
	set := &s.Settings
	*set = Settings{
		DBFileName: "dump.rdb", AppendFileName: "appendonly.aof", AppendDirName: "appendonlydir",
		SavePoints: []SavePoint{{3600, 1}, {300, 100}, {60, 10000}},
		Compress:   true, Checksum: true, StopOnSaveError: true, RDBPreamble: true, LoadTruncated: true,
		RewritePercent: 100, RewriteMinSize: 64 << 20,
		SyncSavesInSteps: true, SyncRewritesInSteps: true, ShutdownSeconds: 10,
	}
	s.server.Config.Add(
		fileName("dbfilename", &set.DBFileName, "filename").With(config.Protected),
		fileName("appendfilename", &set.AppendFileName, "filename").With(config.Immutable),
		fileName("appenddirname", &set.AppendDirName, "dirname").With(config.Immutable),
		config.Custom("save", set.formatSavePoints, set.parseSavePoints).With(config.Words).Then(s.review),
		config.Bool("stop-writes-on-bgsave-error", &set.StopOnSaveError).Then(s.review),
		config.Bool("rdbcompression", &set.Compress),
		config.Bool("rdbchecksum", &set.Checksum).With(config.Immutable),
		config.Bool("rdb-save-incremental-fsync", &set.SyncSavesInSteps),
		config.Int("rdb-key-save-delay", &set.KeySaveDelay, math.MinInt32, math.MaxInt32).With(config.Hidden),
		config.Bool("appendonly", &set.AppendOnly).Then(s.toggleLog),
		config.Enum("appendfsync", &set.Fsync, "everysec", "always", "no"),
		config.Bool("no-appendfsync-on-rewrite", &set.NoFsyncOnRewrite),
		config.Bool("aof-use-rdb-preamble", &set.RDBPreamble),
		config.Bool("aof-timestamp-enabled", &set.Timestamps),
		config.Bool("aof-load-truncated", &set.LoadTruncated),
		config.Bool("aof-rewrite-incremental-fsync", &set.SyncRewritesInSteps),
		config.Bool("aof-disable-auto-gc", &set.KeepHistory).With(config.Hidden),
		config.Int("auto-aof-rewrite-percentage", &set.RewritePercent, 0, math.MaxInt32),
		config.Memory("auto-aof-rewrite-min-size", &set.RewriteMinSize, 0, config.NoMax),
		config.Int("shutdown-timeout", &set.ShutdownSeconds, 0, math.MaxInt32),
	)
}

func fileName(name string, field *string, kind string) *config.Setting {
	return config.Custom(name, func() string { return *field }, func(text string) error {
		switch {
		case text == "":
			return errors.New(name + " can't be empty")
		case strings.ContainsAny(text, `/\`) || text == "." || text == "..":
			return errors.New(name + " can't be a path, just a " + kind)
		}
		*field = text
		return nil
	})
}

func (set *Settings) formatSavePoints() string {
	var words []string
	for _, point := range set.SavePoints {
		words = append(words, fmt.Sprint(point.Seconds, point.Changes))
	}
	return strings.Join(words, " ")
}

func (set *Settings) parseSavePoints(text string) error {
	var points []SavePoint
	for pair := range slices.Chunk(strings.Fields(text), 2) {
		seconds, _ := number.ParseInt([]byte(pair[0]))
		changes, ok := number.ParseInt([]byte(pair[len(pair)-1]))
		if len(pair) != 2 || seconds < 1 || !ok || changes < 0 {
			return errors.New("Invalid save parameters")
		}
		points = append(points, SavePoint{seconds, changes})
	}
	set.SavePoints = points
	return nil
}
