package rewind

import (
	"strings"

	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/ui/cli"
	"github.com/redglass/redglass/ui/share"
	"github.com/redglass/redglass/ui/workbench"
	"github.com/redglass/redglass/visualize/recorder"
)

// The verbs of a bench's links. N is the client, and Text has a line for each command, unless said otherwise.
const (
	send   = "send"
	play   = "play" // is send, and the stage shows it
	hangup = "hangup"
	tick   = "tick"
	wake   = "wake"  // N times
	watch  = "watch" // has the stage show the hangup, tick or wake after it
	pin    = "pin"   // holds for the plays after it: Text is the view, and then a space and the key if there is one
)

const maxClients = 16

// Pack returns a bench as a world to share, unless its history is more than the user's own commands in an empty
// scratch world: stored data, a password, or inputs that the journal has let go of.
func Pack(b *workbench.Bench) (w share.World, ok bool) {
	now := b.Mark()
	script, ok := b.ScriptTo(now)
	if !ok || script.Hosted || script.FromSnapshot || len(script.Settings) > 0 {
		return w, false
	}
	w.Seed, w.Start = script.Seed, script.Start
	w.Step.Scene, w.Step.Frame, w.Step.View = b.Spot()
	pinned := ""
	for _, in := range script.Inputs {
		out := share.Input{At: max(in.At-w.Start, 0), N: in.Client}
		switch {
		case in.Kind == workbench.Feed:
			var lines []string
			for command := range in.Commands() {
				if command.HoldsSecret() {
					return share.World{}, false
				}
				lines = append(lines, command.Source)
			}
			if out.Verb, out.Text = send, strings.Join(lines, "\n"); in.Label != "" {
				out.Verb = play
			}
		case in.Kind == workbench.Hangup:
			out.Verb = hangup
		case in.Wakes > 0:
			out.Verb, out.N = wake, in.Wakes
		default:
			out.Verb = tick
		}
		if text := spellPin(in.Pin); in.Label != "" && text != pinned {
			w.Inputs, pinned = append(w.Inputs, share.Input{At: out.At, Verb: pin, Text: text}), text
		}
		if in.Label != "" && out.Verb != play {
			w.Inputs = append(w.Inputs, share.Input{At: out.At, Verb: watch})
		}
		w.Inputs = append(w.Inputs, out)
	}
	w.Inputs = append(w.Inputs, share.Input{At: max(now.At-w.Start, 0), Verb: tick})
	return w, true
}

func spellPin(p recorder.Pin) string {
	if p.Key == nil {
		return p.View
	}
	return p.View + " " + string(p.Key)
}

func readPin(text string) (p recorder.Pin) {
	view, key, hasKey := strings.Cut(text, " ")
	if p.View = view; hasKey {
		p.Key = append([]byte{}, key...)
	}
	return p
}

// Describe returns the commands of an input, for the author to read.
func Describe(in share.Input) string {
	if in.Verb == send || in.Verb == play {
		return in.Text
	}
	return ""
}

// Unpack undoes Pack. Its error is a [share.Fault].
func Unpack(w share.World) (workbench.Script, error) {
	script := workbench.Script{Seed: w.Seed, Start: w.Start}
	var pinned recorder.Pin
	wakes, watched := 0, false
	for _, in := range w.Inputs {
		out := workbench.Input{At: w.Start + in.At}
		switch in.Verb {
		case send, play:
			out.Kind, out.Client = workbench.Feed, in.N
			for line := range strings.FieldsFuncSeq(in.Text, func(r rune) bool { return r == '\n' }) {
				args, ok := resp.SplitArgs([]byte(line))
				if !ok || len(args) == 0 {
					return script, share.Broken
				}
				if out.Data = resp.AppendCommand(out.Data, args...); in.Verb == play {
					out.Label, out.Pin = workbench.Label(cli.Command{Source: line}), pinned
				}
			}
		case hangup:
			out.Kind, out.Client = workbench.Hangup, in.N
		case wake:
			out.Wakes, wakes = in.N, wakes+in.N
		case pin:
			pinned = readPin(in.Text)
			continue
		case watch:
			watched = true
			continue
		case tick:
		default:
			return script, share.Newer
		}
		if watched && out.Kind == workbench.Tick {
			out.Label, out.Pin, out.Wakes = workbench.CronLabel, pinned, min(out.Wakes, 1)
		} else if watched && out.Kind == workbench.Hangup {
			out.Label, out.Pin = workbench.HangupLabel, pinned
		}
		if watched = false; out.Client > maxClients || wakes > workbench.MaxWakes {
			return script, share.Oversized
		}
		script.Inputs = append(script.Inputs, out)
	}
	return script, nil
}
