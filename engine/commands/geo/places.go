package geo

import (
	"bytes"
	"math"
	"strconv"

	"github.com/redglass/redglass/engine/commands/zsets"
	"github.com/redglass/redglass/engine/geo"
	"github.com/redglass/redglass/engine/object"
	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
)

const errUnit = resp.Error("ERR unsupported unit provided. please use M, KM, FT, MI")

func readPoint(c *server.Call, at int) (p geo.Point, err error) {
	if p.Lon, err = c.Float(at); err != nil {
		return p, err
	}
	if p.Lat, err = c.Float(at + 1); err != nil || p.Valid() {
		return p, err
	}
	return p, resp.Error("ERR invalid longitude,latitude pair " + sixPlaces(p.Lon) + "," + sixPlaces(p.Lat))
}

func sixPlaces(f float64) string {
	switch {
	case math.IsInf(f, 1):
		return "inf"
	case math.IsInf(f, -1):
		return "-inf"
	}
	return strconv.FormatFloat(f, 'f', 6, 64)
}

// readUnit returns the metres in the unit that argument at names.
func readUnit(c *server.Call, at int) (float64, error) {
	switch {
	case c.Is(at, "M"):
		return 1, nil
	case c.Is(at, "KM"):
		return 1000, nil
	case c.Is(at, "FT"):
		return 0.3048, nil
	case c.Is(at, "MI"):
		return 1609.34, nil
	}
	return 0, errUnit
}

func locate(z *object.ZSet, member []byte) (p geo.Point, found bool) {
	slot := z.Find(member)
	return geo.CellOf(slot.Score).Centre(), slot.Found
}

func replyPoint(c *server.Call, p geo.Point) {
	var room [32]byte
	c.Reply.Array(2)
	for _, degrees := range [...]float64{p.Lon, p.Lat} {
		digits := bytes.TrimRight(strconv.AppendFloat(room[:0], degrees, 'f', 17, 64), "0")
		c.Reply.DoubleText(bytes.TrimSuffix(digits, []byte(".")))
	}
}

func replyDistance(c *server.Call, distance float64) {
	const places, scale = 4, 1e4
	var room [32]byte
	c.Reply.Bulk(strconv.AppendFloat(room[:0], math.RoundToEven(distance*scale)/scale, 'f', places, 64))
}

// geoadd is a ZADD whose scores are worked out first, and is logged as that.
func geoadd(c *server.Call) error {
	var options zsets.AddOptions
	first := 2
	for ; c.Is(first, "NX") || c.Is(first, "XX") || c.Is(first, "CH"); first++ {
		options.Read(c, first)
	}
	if rest := len(c.Args) - first; rest == 0 || rest%3 != 0 || options.NX && options.XX {
		return server.ErrSyntax
	}
	additions := make([]zsets.Addition, 0, len(c.Args)/3)
	for at := first; at < len(c.Args); at += 3 {
		p, err := readPoint(c, at)
		if err != nil {
			return err
		}
		cell := geo.CellAt(p, geo.MaxDepth)
		if c.Server.Trace.On() {
			c.Server.Trace.Emit(geo.Encoded{Member: c.Args[at+2], Point: p, Cell: cell})
		}
		additions = append(additions, zsets.Addition{Score: float64(cell.Bits()), Member: c.Args[at+2]})
	}
	changes := c.Server.Changes
	if err := zsets.Add(c, options, additions); err != nil || c.Server.Changes == changes {
		return err
	}
	effect := c.Effect("ZADD").Args(c.Args[1:first]...)
	for _, a := range additions {
		effect.Int(int64(a.Score)).Arg(a.Member)
	}
	return nil
}

func geopos(c *server.Call, z *object.ZSet) error {
	c.Reply.Array(len(c.Args) - 2)
	for _, member := range c.Args[2:] {
		if p, found := locate(z, member); found {
			replyPoint(c, p)
		} else {
			c.Reply.NullArray()
		}
	}
	return nil
}

func geohash(c *server.Call, z *object.ZSet) error {
	var room [11]byte
	c.Reply.Array(len(c.Args) - 2)
	for _, member := range c.Args[2:] {
		if p, found := locate(z, member); found {
			c.Reply.Bulk(geo.AppendHash(room[:0], p))
		} else {
			c.Reply.Null()
		}
	}
	return nil
}

func geodist(c *server.Call) (err error) {
	unit := 1.0
	if len(c.Args) > 5 {
		return server.ErrSyntax
	}
	if len(c.Args) == 5 {
		if unit, err = readUnit(c, 4); err != nil {
			return err
		}
	}
	z, err := zsets.Read(c, c.Args[1])
	if err != nil {
		return err
	}
	a, foundA := locate(z, c.Args[2])
	b, foundB := locate(z, c.Args[3])
	if !foundA || !foundB {
		return c.ReplyNull()
	}
	replyDistance(c, geo.Distance(a, b)/unit)
	return nil
}
