package drill

import (
	"github.com/redglass/redglass/engine/eviction"
	"github.com/redglass/redglass/ui/experiment"
	"github.com/redglass/redglass/ui/text"
)

// evictedKey asks which of four keys goes first. They are so few that a sample holds them all, and no two tie.
func evictedKey(b *builder) bool {
	const valueBytes, pause = 100_000, 5
	policy := pick(b, "allkeys-lru", "allkeys-lfu", "volatile-lru", "volatile-lfu", "volatile-ttl")
	keys := []string{"cart", "feed", "page", "user"}
	b.setUp("CONFIG SET maxmemory-policy %s lfu-log-factor 0 lfu-decay-time 0", policy)
	b.give("drill.policy", policy)

	order, reads, lives := b.Perm(len(keys)), b.Perm(len(keys)), b.Perm(len(keys))
	mortalIn8 := pick(b, 0, 4, 5, 6, 6, 7)
	facts := make([]text.Phrase, len(keys))
	for turn, i := range order {
		key, times, idle := keys[i], 1+3*reads[i], pause*(len(keys)-turn)
		b.setUp("SET %s ${x*%d}\n%dx STRLEN %[1]s", key, valueBytes, times)
		facts[i] = text.Say("drill.lasting-key", key, times, idle)
		if left := 100 * (1 + lives[i]); b.IntN(8) < mortalIn8 {
			b.setUp("EXPIRE %s %d", key, left+idle)
			facts[i] = text.Say("drill.expiring-key", key, times, idle, left)
		}
		b.setUp("! wait %ds", pause)
	}
	b.Given = append(b.Given, facts...)
	b.setUp("! show keyspace") // the eviction view would mark the victim

	var victims []string
	watch(b, experiment.DefaultNode, func(s eviction.Evicting) { victims = append(victims, string(s.Victim.Key)) })
	b.act("! show eviction\nINFO memory | used_memory | minus %d | as limit\n* CONFIG SET maxmemory $limit\nKEYS *", valueBytes/2)
	b.offer(keys, append(victims, "")[0], "drill.no-victim")
	b.Question, b.Why = text.Say("drill.eviction-question"), text.Say("drill.why-"+policy)
	return len(victims) <= 1
}
