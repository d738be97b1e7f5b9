package timed

import (
	"time"

	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/ui/applab"
	"github.com/redglass/redglass/ui/page"
)

// crashAt is when a consumer's next job becomes its last.
const crashAt = 3 * time.Second

// A queue is one way to carry jobs, told as the commands that it takes. Those that are "" are not needed.
type queue struct {
	// create is sent once, and send with each job's number.
	create, send string
	// take waits for a job. rescue comes first after a restart, to get back what the dead consumer held.
	take, rescue string
	// ack is sent when a job is done, with its receipt.
	ack string
	// open finds the job in the reply to take or rescue.
	open func(resp.Value) (job resp.Value, receipt string)
}

func queues() map[string]queue {
	last := func(v resp.Value) resp.Value { return v.Items[len(v.Items)-1] }
	wrapped := func(v resp.Value) (resp.Value, string) { return last(v), "" }
	return map[string]queue{
		"list":   {send: "LPUSH jobs", take: "BRPOP jobs 0", open: wrapped},
		"pubsub": {send: "PUBLISH jobs", open: wrapped},
		"lmove": {
			send: "LPUSH jobs", take: "BLMOVE jobs working RIGHT LEFT 0", rescue: "LINDEX working -1", ack: "LREM working 1",
			open: func(v resp.Value) (resp.Value, string) { return v, string(v.Text) },
		},
		// Moving a list's head onto itself is a blocking peek.
		"durable": {
			create: "SADD subscribers consumer auditor", send: "EVAL fanout.lua 1 subscribers",
			take: "BLMOVE inbox:consumer inbox:consumer LEFT LEFT 0", ack: "LPOP inbox:consumer",
			open: func(v resp.Value) (resp.Value, string) { return v, "" },
		},
		"stream": {
			create: "XGROUP CREATE jobs team $ MKSTREAM", send: "XADD jobs * job", ack: "XACK jobs team",
			take: "XREADGROUP GROUP team me COUNT 1 BLOCK 0 STREAMS jobs >", rescue: "XREADGROUP GROUP team me COUNT 1 STREAMS jobs 0",
			open: func(v resp.Value) (resp.Value, string) {
				entry := last(last(last(v)))
				return last(last(entry)), string(entry.Items[0].Text)
			},
		},
	}
}

// Queues is the lab in which a consumer crashes with a job in its hands.
func Queues() page.Route {
	return show(lab{
		name: "queues", length: 10 * time.Second, focus: crashAt,
		switches: applab.Switches{
			{Name: "queue", Options: "list pubsub lmove durable stream"},
			{Name: "idempotent"},
			{Name: "crash", Options: "before after", Scene: true},
		},
		start: startQueues,
	})
}

func startQueues(r *run) func() outcome {
	const gap, restartAt = 100 * time.Millisecond, 5 * time.Second
	q, l, producer := queues()[r.Option("queue")], newLedger(r, 80), r.client("producer")
	if q.create != "" {
		producer.Send(q.create)
	}
	for job := 1; job <= l.jobs; job++ {
		r.After(time.Duration(job)*gap, func() { l.owe(job); producer.Send(q.send, job) })
	}
	consumer{q, l, r.client("consumer"), true}.start("")
	r.After(restartAt, func() {
		r.Remark("app.restarted", "consumer")
		consumer{q, l, r.client("consumer"), false}.start(q.rescue)
	})
	return l.judge
}

type consumer struct {
	queue
	ledger *ledger
	conn   *applab.Client
	mortal bool
}

func (c consumer) start(rescue string) {
	switch {
	case rescue != "":
		c.conn.Send(rescue).Then(c.handle)
	case c.take != "":
		c.conn.Send(c.take).Then(c.handle)
	default:
		c.conn.Send("SUBSCRIBE jobs")
		c.conn.OnMessage = c.handle
	}
}

func (c consumer) handle(reply resp.Value) {
	job, receipt := c.open(reply)
	c.ledger.work(c.conn, applab.Number(job), c.mortal && c.ledger.Age() >= crashAt, func() {
		if c.ack != "" {
			c.conn.Send(c.ack, receipt)
		}
		if c.take != "" {
			c.start("")
		}
	})
}

// DelayQueue is the lab in which two workers race for the jobs that have come due.
func DelayQueue() page.Route {
	return show(lab{
		name: "delay-queue", length: 10 * time.Second, focus: crashAt,
		switches: applab.Switches{
			{Name: "claim", Options: "none zrem lease"},
			{Name: "idempotent"},
			{Name: "poll", Options: "100 500 1000"},
			{Name: "crash", Options: "never before after", Scene: true},
		},
		start: startDelayQueue,
	})
}

func startDelayQueue(r *run) func() outcome {
	l, producer := newLedger(r, 60), r.client("producer")
	for job, due := 1, 500; job <= l.jobs; job++ {
		due += r.traffic.IntN(200)
		producer.Send("ZADD delayed", due, job)
		r.After(time.Duration(due)*time.Millisecond, func() { l.owe(job) })
	}
	// Whichever worker first takes a job after crashAt is the one that dies.
	spared := r.Option("crash") == "never"
	isDoomed := func() bool {
		doomed := !spared && r.Age() >= crashAt
		spared = spared || doomed
		return doomed
	}
	pollDelayed(l, r.client("A"), isDoomed)
	pollDelayed(l, r.client("B"), isDoomed)
	return l.judge
}

func pollDelayed(l *ledger, worker *applab.Client, isDoomed func() bool) {
	const leaseMillis = 1000
	again := func() { pollDelayed(l, worker, isDoomed) }
	look := []any{"ZRANGE delayed 0", millis(l.Age()), "BYSCORE LIMIT 0 1"}
	if l.Option("claim") == "lease" {
		look = []any{"EVAL lease.lua 1 delayed", millis(l.Age()), leaseMillis}
	}
	worker.Send(look...).Then(func(due resp.Value) {
		if len(due.Items) == 0 {
			worker.Sleep(time.Duration(l.Amount("poll"))*time.Millisecond, again)
			return
		}
		job := applab.Number(due.Items[0])
		if l.Option("claim") != "zrem" {
			l.work(worker, job, isDoomed(), func() { worker.Send("ZREM delayed", job).Next(again) })
			return
		}
		worker.Send("ZREM delayed", job).Then(func(removed resp.Value) {
			if removed.Int == 1 {
				l.work(worker, job, isDoomed(), again)
			} else {
				again()
			}
		})
	})
}
