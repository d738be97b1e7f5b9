package configuration

import (
	_ "embed"
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/redglass/redglass/engine/config"
)

//go:embed inert.txt
var inertSettings string

// addInertSettings lets real redis.conf files and client libraries name settings that mean nothing here.
func addInertSettings(registry *config.Registry) {
	for line := range strings.Lines(inertSettings) {
		fields := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		if strings.HasPrefix(line, "#") || registry.Lookup(fields[0]) != nil {
			continue
		}
		registry.Add(inertSetting(fields[0], fields[1], fields[2]).With(config.Inert))
	}
}

func inertSetting(name, kind, initial string) *config.Setting {
	switch kind {
	case "bool":
		return config.Bool(name, new(initial == "yes"))
	case "int", "hidden":
		n, _ := strconv.Atoi(initial)
		setting := config.Int(name, &n, math.MinInt32, math.MaxInt32)
		if kind == "hidden" {
			setting.With(config.Hidden)
		}
		return setting
	case "size":
		n, _ := strconv.Atoi(initial)
		return config.Memory(name, &n, 0, config.NoMax)
	case "fixed":
		return config.String(name, &initial).With(config.Immutable | config.Words)
	case "refused":
		return config.Custom(name, func() string { return initial }, func(value string) error {
			if value != initial {
				return errors.New("this server does not support it")
			}
			return nil
		})
	}
	return config.String(name, &initial).With(config.Words)
}
