package geo

import (
	"errors"

	"github.com/redglass/redglass/engine/geo"
	"github.com/redglass/redglass/engine/object"
	"github.com/redglass/redglass/engine/server"
)

// A form is what the name of a search command says about its arguments.
type form struct {
	// keywords marks GEOSEARCH, which names its centre and shape. The older commands give them by position.
	keywords, byMember bool
	// stores means a destination in front for GEOSEARCH, and for the others that they take STORE.
	stores bool
}

// A query is one search.
type query struct {
	form
	set  *object.ZSet
	area geo.Area
	unit float64

	fromMember, fromPoint, byRadius bool
	withDist, withHash, withCoord   bool
	direction                       int // 1 for nearest first, -1 for farthest first, 0 for as found
	count                           int64
	any                             bool
	destination                     int // the position of the key to store in, or 0
	storeDist                       bool
}

func (q *query) readCentre(c *server.Call, at int, isMember bool) (err error) {
	if !isMember {
		q.fromPoint = true
		q.area.Centre, err = readPoint(c, at)
		return err
	}
	centre, found := locate(q.set, c.Args[at])
	if q.fromMember, q.area.Centre = true, centre; !found && q.set != nil {
		return errors.New("could not decode requested zset member")
	}
	return nil
}

func (q *query) readRadius(c *server.Call, at int) error {
	radius, err := c.Float(at)
	if err != nil {
		return errors.New("need numeric radius")
	}
	if radius < 0 {
		return errors.New("radius cannot be negative")
	}
	q.unit, err = readUnit(c, at+1)
	q.byRadius, q.area.HalfWidth, q.area.HalfHeight = true, radius*q.unit, radius*q.unit
	return err
}

func (q *query) readBox(c *server.Call, at int) error {
	width, err := c.Float(at)
	if err != nil {
		return errors.New("need numeric width")
	}
	height, err := c.Float(at + 1)
	if err != nil {
		return errors.New("need numeric height")
	}
	if width < 0 || height < 0 {
		return errors.New("height or width cannot be negative")
	}
	q.unit, err = readUnit(c, at+2)
	q.area.IsBox, q.area.HalfWidth, q.area.HalfHeight = true, width*q.unit/2, height*q.unit/2
	return err
}

// readPositional reads what precedes the options, and returns where they start.
func (q *query) readPositional(c *server.Call) (options int, err error) {
	switch {
	case q.keywords && q.stores:
		q.destination = 1
		return 3, nil
	case q.keywords:
		return 2, nil
	case q.byMember && q.set == nil:
		return 5, nil
	}
	radiusAt := 4
	if q.byMember {
		radiusAt = 3
	}
	if err := q.readCentre(c, 2, q.byMember); err != nil {
		return 0, err
	}
	return radiusAt + 2, q.readRadius(c, radiusAt)
}

// readOption reads the option at argument i, and returns how many arguments it has.
func (q *query) readOption(c *server.Call, i int) (used int, err error) {
	left := len(c.Args) - i - 1
	switch {
	case c.Is(i, "WITHDIST"):
		q.withDist = true
	case c.Is(i, "WITHHASH"):
		q.withHash = true
	case c.Is(i, "WITHCOORD"):
		q.withCoord = true
	case c.Is(i, "ANY"):
		q.any = true
	case c.Is(i, "ASC"):
		q.direction = 1
	case c.Is(i, "DESC"):
		q.direction = -1
	case c.Is(i, "COUNT") && left >= 1:
		if q.count, err = c.Int(i + 1); err == nil && q.count <= 0 {
			err = errors.New("COUNT must be > 0")
		}
		return 1, err
	case q.keywords:
		return q.readKeyword(c, i, left)
	case q.stores && left >= 1 && (c.Is(i, "STORE") || c.Is(i, "STOREDIST")):
		q.destination, q.storeDist = i+1, c.Is(i, "STOREDIST")
		return 1, nil
	default:
		return 0, server.ErrSyntax
	}
	return 0, nil
}

func (q *query) readKeyword(c *server.Call, i, left int) (used int, err error) {
	switch {
	case c.Is(i, "STOREDIST") && q.stores:
		q.storeDist = true
		return 0, nil
	case c.Is(i, "FROMMEMBER") && left >= 1 && !q.fromPoint:
		return 1, q.readCentre(c, i+1, true)
	case c.Is(i, "FROMLONLAT") && left >= 2 && !q.fromMember:
		return 2, q.readCentre(c, i+1, false)
	case c.Is(i, "BYRADIUS") && left >= 2 && !q.area.IsBox:
		return 2, q.readRadius(c, i+1)
	case c.Is(i, "BYBOX") && left >= 3 && !q.byRadius:
		return 3, q.readBox(c, i+1)
	}
	return 0, server.ErrSyntax
}

func (q *query) read(c *server.Call) error {
	at, err := q.readPositional(c)
	for err == nil && at < len(c.Args) {
		var used int
		used, err = q.readOption(c, at)
		at += 1 + used
	}
	const extras = " is not compatible with WITHDIST, WITHHASH and WITHCOORD options"
	switch {
	case err != nil:
		return err
	case q.destination != 0 && q.extras() > 0 && q.keywords:
		return errors.New("GEOSEARCHSTORE" + extras)
	case q.destination != 0 && q.extras() > 0:
		return errors.New("STORE option in GEORADIUS" + extras)
	case q.keywords && !q.fromMember && !q.fromPoint:
		return errors.New("exactly one of FROMMEMBER or FROMLONLAT can be specified for " + string(c.Args[0]))
	case q.keywords && !q.byRadius && !q.area.IsBox:
		return errors.New("exactly one of BYRADIUS and BYBOX can be specified for " + string(c.Args[0]))
	case q.any && q.count == 0:
		return errors.New("the ANY argument requires COUNT argument")
	}
	return nil
}

// extras returns how many things the reply tells of each place besides its name.
func (q *query) extras() (n int) {
	for _, wanted := range [...]bool{q.withDist, q.withHash, q.withCoord} {
		if wanted {
			n++
		}
	}
	return n
}

// radiusKeys locates the keys of GEORADIUS and GEORADIUSBYMEMBER, where the last destination is the one that counts.
func radiusKeys(args [][]byte) []server.KeyRef {
	keys := []server.KeyRef{{Index: 1, Flags: readKey}}
	first := 5
	if server.Is(args[0], "GEORADIUS") {
		first = 6
	}
	for i := first; i+1 < len(args); i++ {
		if server.Is(args[i], "STORE") || server.Is(args[i], "STOREDIST") {
			i++
			keys = append(keys[:1], server.KeyRef{Index: i, Flags: storeKey})
		}
	}
	return keys
}
