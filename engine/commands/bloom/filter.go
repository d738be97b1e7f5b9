package bloom

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/redglass/redglass/engine/bloom"
	"github.com/redglass/redglass/engine/number"
	"github.com/redglass/redglass/engine/object"
	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
)

// What a filter gets when BF.ADD makes it.
const (
	defaultErrorRate = 0.01
	defaultCapacity  = 100
	defaultExpansion = 2
)

const (
	errFull = resp.Error("ERR non scaling filter is full")
	// errTooLarge is our own: a filter is held to the limit of any other single value.
	errTooLarge = resp.Error("ERR filter exceeds maximum allowed size (proto-max-bulk-len)")
)

// maxSize holds a master or an AOF, which may have had a higher setting, only to what the host can bear.
func maxSize(c *server.Call) int64 {
	if c.Client.IsObeyed() {
		return int64(cmp.Or(c.Server.Host.MaxValueBytes, math.MaxInt))
	}
	return int64(c.Server.Settings.MaxBulkBytes)
}

func create(c *server.Call, options bloom.Options) (*bloom.Filter, error) {
	f, err := bloom.New(options, maxSize(c), c.Server.Trace)
	if err != nil {
		return nil, errTooLarge
	}
	c.Store(c.Args[1], object.FromBloom(f))
	return f, nil
}

func readFilter(c *server.Call) (*bloom.Filter, error) {
	value, err := c.Read(c.Args[1], object.TypeBloom)
	return value.Bloom(), err
}

func parseOptions(c *server.Call) (options bloom.Options, err error) {
	rate, rateOK := number.ParseFloat(c.Args[2])
	capacity, capacityOK := number.ParseInt(c.Args[3])
	switch {
	case !rateOK:
		return options, errors.New("bad error rate")
	case rate <= 0 || rate >= 1:
		return options, errors.New("error rate must be in the range (0.000000, 1.000000)")
	case !capacityOK:
		return options, errors.New("bad capacity")
	case capacity < 1 || capacity > bloom.MaxCapacity:
		return options, errors.New("capacity must be in the range [1, 1073741824]")
	}
	expansion, err := parseExpansion(c)
	return bloom.Options{ErrorRate: rate, Capacity: capacity, Expansion: expansion}, err
}

func parseExpansion(c *server.Call) (int64, error) {
	expansion, given, fixed := int64(defaultExpansion), false, false
	for i := 4; i < len(c.Args); i++ {
		switch {
		case c.Is(i, "nonscaling"):
			fixed = true
		case !c.Is(i, "expansion"):
			return 0, server.ErrSyntax
		case i+1 == len(c.Args):
			return 0, errors.New("no expansion")
		default:
			i++
			if expansion, given = number.ParseInt(c.Args[i]); !given {
				return 0, errors.New("bad expansion")
			}
		}
	}
	switch {
	case expansion < 0 || expansion > bloom.MaxExpansion:
		return 0, errors.New("expansion must be in the range [0, 32768]")
	case fixed && given && expansion > 0:
		return 0, errors.New("Nonscaling filters cannot expand")
	case fixed:
		return 0, nil
	}
	return expansion, nil
}

func reserve(c *server.Call) error {
	options, err := parseOptions(c)
	if err != nil {
		return err
	}
	value, err := c.Write(c.Args[1], object.TypeBloom)
	if err != nil {
		return err
	}
	if value != nil {
		return errors.New("item exists")
	}
	if _, err := create(c, options); err != nil {
		return err
	}
	c.Changed(c.Args[1], server.ModuleEvents, c.Command.Name)
	return c.ReplyOK()
}

// takesMany tells BF.MADD and BF.MEXISTS, which reply with an array, from BF.ADD and BF.EXISTS.
func takesMany(c *server.Call) bool { return c.Command.Arity < 0 }

func add(c *server.Call) error {
	key, items := c.Args[1], c.Args[2:]
	value, err := c.Write(key, object.TypeBloom)
	f := value.Bloom()
	if err == nil && f == nil {
		f, err = create(c, bloom.Options{ErrorRate: defaultErrorRate, Capacity: defaultCapacity, Expansion: defaultExpansion})
	}
	if err != nil {
		return err
	}
	mark, accepted, changes := c.Reply.Begin(), 0, 0
	for ; accepted < len(items); accepted++ {
		var added bool
		if added, err = f.Add(items[accepted], maxSize(c)); err != nil {
			break
		}
		if c.Reply.Bool(added); added {
			changes++
		}
	}
	if changes > 0 {
		c.ChangedBy(changes, key, server.ModuleEvents, "bf.add")
		c.Effect(c.Command.Name).Arg(key).Args(items[:accepted]...) // a follower might not refuse the rest
	}
	switch {
	case !takesMany(c):
		return refusal(err)
	case err != nil: // the array ends with the first item that was refused
		c.Reply.Error(server.ErrorText(refusal(err)))
		accepted++
	}
	c.Reply.EndArray(mark, accepted)
	return nil
}

func refusal(err error) error {
	switch {
	case errors.Is(err, bloom.ErrFull):
		return errFull
	case err != nil:
		return errTooLarge
	}
	return nil
}

// exists finds nothing in a key of another type, as Redis documents.
func exists(c *server.Call) error {
	f, _ := readFilter(c)
	items := c.Args[2:]
	if takesMany(c) {
		c.Reply.Array(len(items))
	}
	for _, item := range items {
		c.Reply.Bool(f != nil && f.Has(item))
	}
	return nil
}

func card(c *server.Call) error {
	f, err := readFilter(c)
	switch {
	case err != nil:
		return err
	case f == nil:
		return c.ReplyInt(0)
	}
	return c.ReplyInt(f.Len())
}

// A fact is one line of BF.INFO. A negative value stands for none.
type fact struct {
	option, label string
	value         int64
}

func factsOf(f *bloom.Filter) []fact {
	items, capacity := f.Count()
	expansion := f.Options().Expansion
	if expansion == 0 {
		expansion = -1
	}
	return []fact{
		{"capacity", "Capacity", capacity},
		{"size", "Size", int64(f.Size())},
		{"filters", "Number of filters", int64(len(f.Layers()))},
		{"items", "Number of items inserted", items},
		{"expansion", "Expansion rate", expansion},
	}
}

func info(c *server.Call) error {
	if len(c.Args) > 3 {
		return server.ErrArity(c.Command)
	}
	f, err := readFilter(c)
	if err != nil {
		return err
	}
	if f == nil {
		return errors.New("not found")
	}
	facts := factsOf(f)
	if len(c.Args) == 3 {
		facts = slices.DeleteFunc(facts, func(other fact) bool { return !c.Is(2, other.option) })
	}
	labelled := len(facts) > 1 || c.Reply.RESP3
	switch {
	case len(facts) == 0:
		return errors.New("Invalid information value")
	case labelled:
		c.Reply.Map(len(facts))
	default:
		c.Reply.Array(1)
	}
	for _, fact := range facts {
		if labelled {
			c.Reply.Status(fact.label)
		}
		if fact.value < 0 {
			c.Reply.Null()
		} else {
			c.Reply.Int64(fact.value)
		}
	}
	return nil
}
