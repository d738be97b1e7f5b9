package config

import (
	"fmt"
	"slices"
	"strings"
)

// A Pair is a setting's name and a value for it.
type Pair struct {
	Name, Value string
}

// A Registry is the settings of one node. The zero Registry is empty.
type Registry struct {
	all    []*Setting
	byName map[string]*Setting
	lines  []Lines
}

// Add registers settings, taking their present values as their defaults.
func (r *Registry) Add(settings ...*Setting) {
	if r.byName == nil {
		r.byName = make(map[string]*Setting, 256)
	}
	for _, s := range settings {
		if r.byName[s.Name] != nil {
			panic("config: " + s.Name + " is added twice")
		}
		s.Default = s.Get()
		r.all = append(r.all, s)
		r.byName[s.Name] = s
		if s.Alias != "" {
			r.byName[s.Alias] = s
		}
	}
}

// Replace is Add for settings that take the place of any with the same name.
func (r *Registry) Replace(settings ...*Setting) {
	for _, s := range settings {
		r.all = slices.DeleteFunc(r.all, func(old *Setting) bool { return old.Name == s.Name })
		delete(r.byName, s.Name)
	}
	r.Add(settings...)
}

// All returns the settings in the order that they were added.
func (r *Registry) All() []*Setting { return r.all }

// Lookup returns the setting of that name or alias, in any case, or nil.
func (r *Registry) Lookup(name string) *Setting { return r.byName[strings.ToLower(name)] }

// Load stores the values that a node starts with.
func (r *Registry) Load(pairs []Pair) error {
	for _, pair := range pairs {
		load := r.loader(pair.Name)
		if load == nil {
			return fmt.Errorf("unknown setting %q", pair.Name)
		}
		if err := load(pair.Value); err != nil {
			return fmt.Errorf("setting %s: %w", pair.Name, err)
		}
	}
	return nil
}

func (r *Registry) loader(name string) func(string) error {
	if s := r.Lookup(name); s != nil {
		return s.Set
	}
	for _, lines := range r.lines {
		if strings.EqualFold(lines.Name, name) {
			return lines.Load
		}
	}
	return nil
}

// Change is CONFIG SET: it stores and applies all of the values, or none.
func (r *Registry) Change(pairs []Pair, allowProtected bool) error {
	settings, err := r.changeable(pairs, allowProtected)
	if err != nil {
		return err
	}
	before, after := make([]string, len(pairs)), make([]string, len(pairs))
	for i, s := range settings {
		before[i], after[i] = s.Get(), pairs[i].Value
	}
	if err = store(settings, after); err != nil {
		_ = store(settings, before) // these values were in force a moment ago
	}
	return err
}

func (r *Registry) changeable(pairs []Pair, allowProtected bool) (settings []*Setting, err error) {
	for _, pair := range pairs {
		s := r.Lookup(pair.Name)
		switch {
		case s == nil:
			return nil, fmt.Errorf("Unknown option or number of arguments for CONFIG SET - '%s'", pair.Name)
		case s.Traits&Immutable != 0:
			return nil, refusal(pair.Name, "can't set immutable config")
		case s.Traits&Protected != 0 && !allowProtected:
			return nil, refusal(pair.Name, "can't set protected config")
		case slices.Contains(settings, s):
			return nil, refusal(pair.Name, "duplicate parameter")
		}
		settings = append(settings, s)
	}
	return settings, nil
}

func store(settings []*Setting, values []string) error {
	var changed []*Setting
	for i, s := range settings {
		old := s.Get()
		if err := s.Set(values[i]); err != nil {
			return refusal(s.Name, err.Error())
		}
		if s.Apply != nil && s.Get() != old {
			changed = append(changed, s)
		}
	}
	for _, s := range changed {
		if err := s.Apply(); err != nil {
			return refusal(s.Name, err.Error())
		}
	}
	return nil
}

func refusal(name, reason string) error {
	return fmt.Errorf("CONFIG SET failed (possibly related to argument '%s') - %s", name, reason)
}
