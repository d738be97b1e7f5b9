package tracking

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/redglass/redglass/engine/server"
)

func (t *tracker) commands() []server.Command {
	const own = server.NoScript | server.Loading | server.Stale
	return []server.Command{{
		Name: "client|tracking", Arity: -3, Flags: own, Run: t.tracking, Since: "6.0.0", Cost: "O(1)",
		Syntax:  "<ON|OFF> [REDIRECT client-id] [PREFIX prefix [PREFIX prefix ...]] [BCAST] [OPTIN] [OPTOUT] [NOLOOP]",
		Summary: "Asks to be told when keys that this connection may have cached change.",
	}, {
		Name: "client|caching", Arity: 3, Flags: own, Run: caching, Syntax: "<YES|NO>", Since: "6.0.0", Cost: "O(1)",
		Summary: "Opts the next command's keys in to tracking, or out of it.",
	}, {
		Name: "client|getredir", Arity: 2, Flags: own, Run: getRedirect, Since: "6.0.0", Cost: "O(1)",
		Summary: "Tells which connection gets this one's invalidations.",
	}, {
		Name: "client|trackinginfo", Arity: 2, Flags: own, Run: trackingInfo, Since: "6.2.0", Cost: "O(1)",
		Summary: "Describes this connection's tracking.",
	}}
}

func (t *tracker) tracking(c *server.Call) error {
	mode, err := readMode(c)
	switch {
	case err != nil:
		return err
	case c.Is(2, "OFF"):
		t.stop(c.Client)
		return c.ReplyOK()
	case !c.Is(2, "ON"):
		return server.ErrSyntax
	}
	current := c.Client.Tracking
	if err := checkMode(mode, current); err != nil {
		return err
	}
	if mode.Broadcast && len(mode.Prefixes) == 0 {
		mode.Prefixes = []string{""}
	}
	if current == nil {
		t.clients = append(t.clients, c.Client)
	} else {
		mode.Prefixes = append(mode.Prefixes, current.Prefixes...)
	}
	slices.Sort(mode.Prefixes)
	mode.Prefixes = slices.Compact(mode.Prefixes)
	c.Client.Tracking, c.Server.Tracker = mode, t
	return c.ReplyOK()
}

func readMode(c *server.Call) (mode *server.Tracking, err error) {
	mode = new(server.Tracking)
	for i := 3; i < len(c.Args); i++ {
		switch hasValue := i+1 < len(c.Args); {
		case c.Is(i, "REDIRECT") && hasValue:
			i++
			if mode.Redirect != 0 {
				return nil, errors.New("A client can only redirect to a single other client")
			}
			if mode.Redirect, err = c.Int(i); err != nil {
				return nil, err
			}
			if c.Server.Client(mode.Redirect) == nil {
				return nil, errors.New("The client ID you want redirect to does not exist")
			}
		case c.Is(i, "PREFIX") && hasValue:
			i++
			mode.Prefixes = append(mode.Prefixes, string(c.Args[i]))
		case c.Is(i, "BCAST"):
			mode.Broadcast = true
		case c.Is(i, "OPTIN"):
			mode.OptIn = true
		case c.Is(i, "OPTOUT"):
			mode.OptOut = true
		case c.Is(i, "NOLOOP"):
			mode.NoLoop = true
		default:
			return nil, server.ErrSyntax
		}
	}
	return mode, nil
}

func checkMode(mode, current *server.Tracking) error {
	const restart = " before disabling tracking for this client, and then re-enabling it with a different mode."
	current = cmp.Or(current, &server.Tracking{Broadcast: mode.Broadcast})
	switch {
	case len(mode.Prefixes) > 0 && !mode.Broadcast:
		return errors.New("PREFIX option requires BCAST mode to be enabled")
	case mode.Broadcast != current.Broadcast:
		return errors.New("You can't switch BCAST mode on/off" + restart)
	case mode.Broadcast && (mode.OptIn || mode.OptOut):
		return errors.New("OPTIN and OPTOUT are not compatible with BCAST")
	case mode.OptIn && mode.OptOut:
		return errors.New("You can't specify both OPTIN mode and OPTOUT mode")
	case mode.OptIn && current.OptOut || mode.OptOut && current.OptIn:
		return errors.New("You can't switch OPTIN/OPTOUT mode" + restart)
	}
	for i, prefix := range mode.Prefixes {
		if err := cmp.Or(
			checkOverlap(prefix, current.Prefixes, "an existing"),
			checkOverlap(prefix, mode.Prefixes[i+1:], "another provided"),
		); err != nil {
			return err
		}
	}
	return nil
}

func checkOverlap(prefix string, others []string, which string) error {
	for _, other := range others {
		if strings.HasPrefix(prefix, other) || strings.HasPrefix(other, prefix) {
			return errors.New("Prefix '" + prefix + "' overlaps with " + which + " prefix '" + other +
				"'. Prefixes for a single client must not overlap.")
		}
	}
	return nil
}

func caching(c *server.Call) error {
	mode := c.Client.Tracking
	switch {
	case mode == nil:
		return errors.New("CLIENT CACHING can be called only when the client is in tracking mode with OPTIN or OPTOUT mode enabled")
	case c.Is(2, "YES") && !mode.OptIn:
		return errors.New("CLIENT CACHING YES is only valid when tracking is enabled in OPTIN mode.")
	case c.Is(2, "NO") && !mode.OptOut:
		return errors.New("CLIENT CACHING NO is only valid when tracking is enabled in OPTOUT mode.")
	case !c.Is(2, "YES") && !c.Is(2, "NO"):
		return server.ErrSyntax
	}
	mode.CachingOverridden = true
	return c.ReplyOK()
}

func modeOf(client *server.Client) *server.Tracking {
	return cmp.Or(client.Tracking, &server.Tracking{Redirect: -1})
}

func getRedirect(c *server.Call) error { return c.ReplyInt64(modeOf(c.Client).Redirect) }

func trackingInfo(c *server.Call) error {
	mode, w := modeOf(c.Client), c.Reply
	w.Map(3)
	flags, count := w.Field("flags").Begin(), 0
	for _, flag := range []struct {
		name string
		set  bool
	}{
		{"on", c.Client.Tracking != nil}, {"off", c.Client.Tracking == nil}, {"bcast", mode.Broadcast},
		{"optin", mode.OptIn}, {"caching-yes", mode.OptIn && mode.CachingOverridden},
		{"optout", mode.OptOut}, {"caching-no", mode.OptOut && mode.CachingOverridden},
		{"noloop", mode.NoLoop}, {"broken_redirect", mode.RedirectIsBroken},
	} {
		if flag.set {
			w.BulkString(flag.name)
			count++
		}
	}
	w.EndSet(flags, count)
	w.Field("redirect").Int64(mode.Redirect)
	w.Field("prefixes").Strings(mode.Prefixes...)
	return nil
}
