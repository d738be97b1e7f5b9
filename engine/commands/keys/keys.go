package keys

import (
	"github.com/redglass/redglass/engine/commands/scan"
	"github.com/redglass/redglass/engine/glob"
	"github.com/redglass/redglass/engine/keyspace"
	"github.com/redglass/redglass/engine/server"
)

func del(c *server.Call) error { return remove(c, false) }

func unlink(c *server.Call) error { return remove(c, true) }

func remove(c *server.Call, lazily bool) error {
	deleted := 0
	for _, key := range c.Args[1:] {
		if lazily || c.DB().Expires.Len() > 0 { // for DEL, only a key with a deadline can need the lookup that expires it
			e := c.Find(key, server.ToWrite)
			if e == nil {
				continue
			} else if lazily {
				c.Server.Stats.CountUnlinked(&e.Value)
			}
		}
		if c.Delete(key) {
			c.Changed(key, server.GenericEvents, "del")
			deleted++
		}
	}
	return c.ReplyInt(deleted)
}

func countKeys(intent server.Intent) func(*server.Call) error {
	return func(c *server.Call) error {
		found := 0
		for _, key := range c.Args[1:] {
			if c.Find(key, intent) != nil {
				found++
			}
		}
		return c.ReplyInt(found)
	}
}

func typeOf(c *server.Call) error {
	if e := c.Find(c.Args[1], server.ToInspect); e != nil {
		return c.ReplyStatus(e.Value.Type().String())
	}
	return c.ReplyStatus("none")
}

func matchingKeys(c *server.Call) error {
	pattern, db := c.Args[1], c.DB()
	list, found := c.Reply.Begin(), 0
	for e := range db.Keys.All() {
		if key := e.Key.Bytes(); (string(pattern) == "*" || glob.Match(pattern, key)) && !c.Server.IsDue(db, e) {
			c.Reply.Bulk(key)
			found++
		}
	}
	c.Reply.EndArray(list, found)
	return nil
}

func scanKeys(c *server.Call) error {
	page, err := scan.Begin(c, 1)
	if err == nil {
		err = page.ReadOptions()
	}
	if err != nil {
		return err
	}
	return page.Reply(scan.Walk(&page, c.DB().Keys, func(e *keyspace.Entry) {
		if !c.ExpireIfDue(e, server.ToRead) && (page.Type == nil || server.Is(page.Type, e.Value.Type().String())) {
			page.Add(e.Key.Bytes())
		}
	}))
}

func randomKey(c *server.Call) error {
	// A replica or a paused master cannot delete what has expired, and may have nothing else.
	const patience = 100
	db := c.DB()
	for stuck := 0; db.Keys.Len() > 0; {
		e, before := db.Keys.FairRandom(), db.Keys.Len()
		if !c.ExpireIfDue(e, server.ToRead) || stuck >= patience && db.Keys.Len() == db.Expires.Len() {
			return c.ReplyBulk(e.Key.Bytes())
		}
		if db.Keys.Len() == before {
			stuck++
		}
	}
	return c.ReplyNull()
}
