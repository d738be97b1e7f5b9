package experiment

import (
	"strconv"
	"strings"

	"github.com/redglass/redglass/engine/resp"
)

// filterWords is the number of words in a filter that starts with a name.
func filterWords(name string) int {
	if name == "as" || name == "minus" || name == "tally" {
		return 2
	}
	return 1
}

// readsAll reports whether a repeated command's filters start from the list of all its replies, and not the last.
func (s Step) readsAll() bool {
	return s.Times() > 1 && len(s.Filters) > 0 && (s.Filters[0][0] == "sum" || s.Filters[0][0] == "tally")
}

// filter picks a part of a reply, or works a number out of it.
func (r *Runner) filter(words []string, v resp.Value) resp.Value {
	if v.Kind == resp.Failure || isAbsent(v) {
		return v
	}
	var n int64
	switch name := words[0]; name {
	case "as":
		if len(v.Text) > maxKeptBytes {
			return failure("FILTER only " + strconv.Itoa(maxKeptBytes) + " bytes can be kept")
		}
		r.values[words[1]] = string(v.Text)
		if v.Kind == resp.Integer {
			r.values[words[1]] = Brief(v)
		}
		return v
	case "minus":
		return arithmetic(Brief(v), expand(words[1], r.values))
	case "count":
		if n = int64(len(v.Items)); !v.IsAggregate() {
			n = int64(len(v.Text))
		}
	case "sum":
		for _, item := range v.Items {
			if item.Kind == resp.Failure { // it is no zero
				return item
			}
			n += item.Int
		}
	case "tally":
		for _, item := range v.Items {
			if Matches(words[1], item) {
				n++
			}
		}
	default:
		return pick(v, name)
	}
	return integer(n)
}

func arithmetic(minuend, subtrahend string) resp.Value {
	a, errA := strconv.ParseInt(minuend, 10, 64)
	b, errB := strconv.ParseInt(subtrahend, 10, 64)
	if errA != nil || errB != nil {
		return failure("FILTER " + minuend + " minus " + subtrahend + " is no whole number")
	}
	return integer(a - b)
}

// pick takes an array's element by its number from 1 or by the name before it, or the fields of a report.
func pick(v resp.Value, name string) resp.Value {
	if n := Number(name); n >= 1 && n <= len(v.Items) {
		return v.Items[n-1]
	}
	for i := 0; i+1 < len(v.Items); i += 2 {
		if string(v.Items[i].Text) == name {
			return v.Items[i+1]
		}
	}
	switch found := fields(string(v.Text), name); len(found) {
	case 0:
		return failure("FILTER the reply has no " + name)
	case 1:
		return found[0]
	default:
		return List(found)
	}
}

// fields finds each "name:value", "name: value" and "name=value".
func fields(report, name string) (values []resp.Value) {
	for before, after, found := strings.Cut(report, name); found && name != ""; before, after, found = strings.Cut(after, name) {
		startsWord := before == "" || strings.ContainsAny(before[len(before)-1:], " \n,:")
		if startsWord && after != "" && (after[0] == ':' || after[0] == '=') {
			value := after[1:]
			if after[0] == ':' {
				value = strings.TrimPrefix(value, " ")
			}
			if end := strings.IndexAny(value, " ,\r\n"); end >= 0 {
				value = value[:end]
			}
			values = append(values, Text(value))
		}
	}
	return values
}
