// Package config holds a node's settings. Each is bound to the field that uses it, so reading one costs nothing.
package config

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/redglass/redglass/engine/number"
)

// NoMax is the upper bound of a number that has none.
const NoMax = math.MaxInt64

// A Trait says how a setting may be used.
type Trait uint8

// The traits.
const (
	// Immutable settings are only taken at start.
	Immutable Trait = 1 << iota
	// Hidden settings are left out when CONFIG GET is given a pattern.
	Hidden
	// Protected settings can make the server write anywhere, so changing them needs enable-protected-configs.
	Protected
	// Sensitive values are kept out of logs.
	Sensitive
	// Words marks a value that redis.conf spells as several words.
	Words
	// Inert settings are accepted and have no effect.
	Inert
)

// A Setting is one name of redis.conf. Its default is the value that it has when it is added.
type Setting struct {
	Name, Alias string
	Traits      Trait
	Default     string
	Get         func() string
	// Set stores a value, or says what is wrong with it in Redis's words.
	Set func(string) error
	// Apply, if there is one, runs after CONFIG SET has stored all of its values, and not at start.
	Apply func() error
}

// Also gives the setting a second name.
func (s *Setting) Also(alias string) *Setting { s.Alias = alias; return s }

// With adds traits.
func (s *Setting) With(traits Trait) *Setting { s.Traits |= traits; return s }

// Then sets Apply.
func (s *Setting) Then(apply func() error) *Setting { s.Apply = apply; return s }

// Custom returns a setting with a syntax of its own.
func Custom(name string, get func() string, set func(string) error) *Setting {
	return &Setting{Name: name, Get: get, Set: set}
}

func bind[T any](name string, field *T, format func(T) string, parse func(string) (T, error)) *Setting {
	return Custom(name, func() string { return format(*field) }, func(text string) error {
		value, err := parse(text)
		if err == nil {
			*field = value
		}
		return err
	})
}

// String returns a setting that takes any text.
func String(name string, field *string) *Setting {
	return Custom(name, func() string { return *field }, func(text string) error { *field = text; return nil })
}

// Bool returns a setting that takes yes or no.
func Bool(name string, field *bool) *Setting {
	return bind(name, field, YesNo, func(text string) (bool, error) {
		yes := strings.EqualFold(text, "yes")
		if !yes && !strings.EqualFold(text, "no") {
			return false, errors.New("argument must be 'yes' or 'no'")
		}
		return yes, nil
	})
}

// YesNo spells a boolean as redis.conf does.
func YesNo(b bool) string {
	if b {
		return "yes"
	}
	return "no"
}

// Enum returns a setting that takes one of the names, and stores its position.
func Enum[T ~int | ~uint8](name string, field *T, names ...string) *Setting {
	return bind(name, field, func(value T) string { return names[value] }, func(text string) (T, error) {
		if i := slices.Index(names, strings.ToLower(text)); i >= 0 {
			return T(i), nil
		}
		return 0, errors.New("argument(s) must be one of the following: " + strings.Join(names, ", "))
	})
}

// Int returns a setting that takes an integer from low to high.
func Int[T ~int | ~int64](name string, field *T, low, high T) *Setting {
	return bind(name, field, formatInt, func(text string) (T, error) {
		n, ok := number.ParseInt([]byte(text))
		if !ok {
			return 0, errors.New("argument couldn't be parsed into an integer")
		}
		return T(n), checkRange(T(n), low, high)
	})
}

// Memory returns a setting that takes a size from low to high, such as 4096 or 64mb.
func Memory[T ~int | ~int64](name string, field *T, low, high T) *Setting {
	return bind(name, field, formatInt, func(text string) (T, error) {
		n, ok := ParseSize(text)
		if !ok {
			return 0, errors.New("argument must be a memory value")
		}
		return T(n), checkRange(T(n), low, high)
	})
}

func formatInt[T ~int | ~int64](n T) string { return strconv.FormatInt(int64(n), 10) }

func checkRange[T ~int | ~int64](n, low, high T) error {
	if n < low || n > high {
		return errors.New("argument must be between " + formatInt(low) + " and " + formatInt(high) + " inclusive")
	}
	return nil
}

// ParseSize reads a number of bytes. The units k, m and g are powers of 1000, and kb, mb and gb powers of 1024.
func ParseSize(text string) (bytes int, ok bool) {
	unit := strings.TrimLeft(text, "0123456789")
	scale, known := map[string]int{
		"": 1, "b": 1, "k": 1e3, "kb": 1 << 10, "m": 1e6, "mb": 1 << 20, "g": 1e9, "gb": 1 << 30,
	}[strings.ToLower(unit)]
	n, err := strconv.Atoi(text[:len(text)-len(unit)])
	if !known || err != nil || n > math.MaxInt/scale {
		return 0, false
	}
	return n * scale, true
}
