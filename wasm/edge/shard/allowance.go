package shard

import (
	"errors"
	"runtime"

	"github.com/redglass/redglass/engine/glob"
	"github.com/redglass/redglass/engine/pubsub"
	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/wasm/edge/wire"
)

// One event may do this much. The clock stands still in a Worker, so time is counted in the node's steps.
const (
	maxEventMicros   = 2_000_000
	maxProducedBytes = 6 << 20
	microsPerYield   = 200
	bytesPerYield    = 16 << 10
)

// An allowance keeps one event within the isolate's time and memory, whatever its commands are.
type allowance struct {
	// began and yielded are readings of the stopwatch.
	began, yielded int64
	usedBefore     int
	// produced is the bytes that the event has written or published.
	produced int
	failure  *wire.Failure
}

func (s *Shard) beginEvent() { s.began, s.produced, s.usedBefore = s.Stopwatch(), 0, s.UsedMemory() }

// abandon undoes the whole event.
func (s *Shard) abandon(reply string) {
	if s.failure != nil {
		return
	}
	s.failure = &wire.Failure{Status: wire.StatusBadRequest, Text: reply + " (nothing in this request was stored"}
	if s.shards > 1 {
		s.failure.Text += " on this shard"
	}
	if s.failure.Text += ")"; s.Current != nil && s.Current != s.requests {
		s.failure.Connection = s.Current.Tag.(*caller).connection.id
	}
}

// charge runs before each command. An event that has used up its allowance is undone if it has anything to undo.
// Otherwise, and always for the read-only token, it only gets errors, which spares the shard from loading again.
func (s *Shard) charge(client *server.Client, who *caller, cmd *server.Command, args [][]byte) error {
	if s.failure != nil {
		return s.failure
	}
	now, spent := s.Stopwatch(), ""
	switch {
	case client.Backlog() > maxReplyBytes+maxValueBytes/2:
		spent = "the replies take more than " + server.HumanSize(maxReplyBytes)
	case now-s.began > maxEventMicros:
		spent = "the request takes too long"
	}
	if spent != "" {
		if s.produced > 0 && !who.readOnly {
			s.abandon("ERR " + spent)
		}
		return errors.New(spent)
	}

	size := 0
	for _, arg := range args {
		size += len(arg) + 1
	}
	switch tx := client.Transaction; {
	case tx != nil && !tx.Running && cmd.Flags&server.Unqueued == 0:
		if len(tx.Queued) == 0 {
			who.queuedBytes = 0
		}
		if who.queuedBytes += size; who.queuedBytes > maxProducedBytes {
			return errors.New("the transaction is larger than " + server.HumanSize(maxProducedBytes))
		}
	case cmd.Flags&server.Write != 0:
		s.produced += size
	case cmd.Flags&server.PubSub != 0 && cmd.Flags&server.MayReplicate != 0:
		if size *= max(s.audience(args[1]), 1); s.produced+size > maxProducedBytes {
			return errors.New("the copies of this request's messages would take more than " + server.HumanSize(maxProducedBytes))
		}
		s.produced += size
	}
	if s.produced > maxProducedBytes {
		s.abandon("ERR the request writes more than " + server.HumanSize(maxProducedBytes))
		return s.failure
	}
	if now-s.yielded > microsPerYield || size > bytesPerYield {
		s.yielded = now
		runtime.Gosched() // nothing else lets wasm's collector run
	}
	return nil
}

// audience returns how many subscriptions a message reaches.
func (s *Shard) audience(channel []byte) (count int) {
	for _, kind := range [...]pubsub.Kind{pubsub.Channels, pubsub.Shards} {
		if topic := s.PubSub.Topics(kind).Peek(channel); topic != nil {
			count += len(topic.Value)
		}
	}
	for topic := range s.PubSub.Topics(pubsub.Patterns).All() {
		if glob.Match(topic.Key.Bytes(), channel) {
			count += len(topic.Value)
		}
	}
	return count
}
