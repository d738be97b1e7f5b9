package wire

import (
	"slices"
	"strings"
)

// A Field is a header or a setting. Its name is in lower case, and neither part has a line break.
type Field struct {
	Name, Value string
}

// Fields are what a Head holds, as "name: value" lines.
type Fields []Field

// ParseFields reads a Head.
func ParseFields(head string) (fields Fields) {
	for line := range strings.SplitSeq(head, "\n") {
		if name, value, ok := strings.Cut(line, ": "); ok {
			fields = append(fields, Field{name, value})
		}
	}
	return fields
}

func (f Fields) String() string {
	var text strings.Builder
	for _, field := range f {
		for _, piece := range [...]string{field.Name, ": ", field.Value, "\n"} {
			text.WriteString(piece)
		}
	}
	return text.String()
}

// Has reports whether there is a field of that name.
func (f Fields) Has(name string) bool {
	return slices.ContainsFunc(f, func(field Field) bool { return field.Name == name })
}

// All returns the values of a name.
func (f Fields) All(name string) (values []string) {
	for _, field := range f {
		if field.Name == name {
			values = append(values, field.Value)
		}
	}
	return values
}

// Get returns the values of a name as one list.
func (f Fields) Get(name string) string { return strings.Join(f.All(name), ", ") }

// Items returns the elements of that list.
func (f Fields) Items(name string) (items []string) {
	for item := range strings.SplitSeq(f.Get(name), ",") {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}

// Without returns a copy that lacks the fields of these names.
func (f Fields) Without(names ...string) Fields {
	return slices.DeleteFunc(slices.Clone(f), func(field Field) bool { return slices.Contains(names, field.Name) })
}

// With returns a copy that has one more field.
func (f Fields) With(name, value string) Fields { return append(slices.Clip(f), Field{name, value}) }
