package cluster

import (
	"bytes"
	"encoding/binary"
	"math"
	"strings"

	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/slot"
)

// A Kind is what a message on the bus is for.
type Kind uint8

// The kinds. The first three are heartbeats, which carry gossip.
const (
	Ping Kind = iota
	Pong
	// Meet is a Ping that asks to be taken into the cluster.
	Meet
	// Fail tells that a majority cannot reach About.
	Fail
	Publish
	VoteRequest
	// Vote is for the election of About.Epoch.
	Vote
	// Update corrects a node whose claim has been overtaken by About.
	Update
	// HandOver asks a master to pause its clients for a manual failover.
	HandOver
	ShardPublish
	kinds
)

// String returns the name that CLUSTER INFO counts the kind under.
func (k Kind) String() string {
	return [...]string{"ping", "pong", "meet", "fail", "publish", "auth-req", "auth-ack", "update", "mfstart", "publishshard"}[k]
}

// IsHeartbeat reports whether the message is one that nodes exchange all the time.
func (k Kind) IsHeartbeat() bool { return k <= Meet }

// A Claim is a master's slots, and the config epoch with which it holds them.
type Claim struct {
	ID    string
	Epoch int64
	Slots slot.Set
}

// A Rumour is what the sender thinks of a third node.
type Rumour struct {
	ID, Host string
	Port     int
	Health   Health
}

// A Message is one frame on the bus. Each describes its sender in full, so that any one brings the receiver up to date.
type Message struct {
	Kind   Kind
	Sender string
	// Run and Sequence tell a message that was overtaken, on the other of the two connections between a pair of nodes.
	Run      string
	Sequence int64
	// Host is empty unless the sender announces one.
	Host, Hostname, Shard string
	Port                  int
	Epoch, Offset         int64
	// Claim is the sender's own, or its master's.
	Claim      Claim
	NoFailover bool
	// Manual marks a master's heartbeat once its clients are paused, and the VoteRequest of a manual failover.
	Manual bool

	Gossip           []Rumour
	Bans             []Ban
	About            Claim
	Channel, Payload string
}

// A frame is the signature, the length of the rest in four bytes, and then the fields as varints and counted strings.
const (
	signature = "RGcb"
	headerLen = len(signature) + 4
	idLen     = 40
)

// Append adds the message's frame to dst.
func (m *Message) Append(dst []byte) []byte {
	w := codec{out: append(dst, signature+"...."...), writing: true}
	m.code(&w)
	binary.BigEndian.PutUint32(w.out[len(dst)+len(signature):], uint32(len(w.out)-len(dst)-headerLen))
	return w.out
}

// ReadMessage decodes the first frame of data. It fails with [resp.ErrIncomplete] or [resp.ErrMalformed], and the latter
// is also how it answers traffic that is not the bus's.
func ReadMessage(data []byte) (m Message, rest []byte, err error) {
	if !bytes.HasPrefix([]byte(signature), data[:min(len(data), len(signature))]) {
		return m, data, resp.ErrMalformed
	}
	if len(data) < headerLen || len(data)-headerLen < int(binary.BigEndian.Uint32(data[len(signature):])) {
		return m, data, resp.ErrIncomplete
	}
	end := headerLen + int(binary.BigEndian.Uint32(data[len(signature):]))
	r := codec{in: data[headerLen:end], text: string(data[headerLen:end])}
	if m.code(&r); r.malformed || len(r.in) > 0 || m.Sender == "" || m.Claim.ID == "" {
		return Message{}, data, resp.ErrMalformed
	}
	return m, data[end:], nil
}

// code lists the fields once, for both writing and reading.
func (m *Message) code(c *codec) {
	number(c, &m.Kind, kinds-1)
	c.id(&m.Sender)
	c.string(&m.Run)
	number(c, &m.Sequence, math.MaxInt64)
	c.host(&m.Host)
	c.host(&m.Hostname)
	c.id(&m.Shard)
	number(c, &m.Port, math.MaxUint16)
	number(c, &m.Epoch, math.MaxInt64)
	number(c, &m.Offset, math.MaxInt64)
	c.claim(&m.Claim)
	c.flag(&m.NoFailover)
	c.flag(&m.Manual)
	for i := range length(c, &m.Gossip) {
		rumour := &m.Gossip[i]
		c.id(&rumour.ID)
		c.host(&rumour.Host)
		number(c, &rumour.Port, math.MaxUint16)
		number(c, &rumour.Health, Failed)
	}
	for i := range length(c, &m.Bans) {
		c.id(&m.Bans[i].ID)
		number(c, &m.Bans[i].Until, math.MaxInt64)
	}
	c.claim(&m.About)
	c.string(&m.Channel)
	c.string(&m.Payload)
}

// A codec writes fields to out, or reads them from in. text is the whole input, for strings to share.
type codec struct {
	out, in            []byte
	text               string
	writing, malformed bool
}

func (c *codec) require(ok bool) { c.malformed = c.malformed || !ok }

func number[T ~uint8 | ~int | ~int64](c *codec, field *T, most T) {
	if c.writing {
		c.out = binary.AppendUvarint(c.out, uint64(*field))
		return
	}
	n, size := binary.Uvarint(c.in)
	if c.require(size > 0 && n <= uint64(most)); !c.malformed {
		*field, c.in = T(n), c.in[size:]
	}
}

// length codes the length of a list, and makes room for it when reading.
func length[S ~[]T, T any](c *codec, list *S) int {
	n := len(*list)
	if number(c, &n, min(len(c.in), slot.Count)); !c.writing && n > 0 {
		*list = make(S, n)
	}
	return n
}

func (c *codec) flag(field *bool) {
	var bit uint8
	if *field {
		bit = 1
	}
	number(c, &bit, 1)
	*field = bit == 1
}

func (c *codec) string(field *string) {
	n := len(*field)
	number(c, &n, len(c.in))
	if c.writing {
		c.out = append(c.out, *field...)
	} else if c.require(n <= len(c.in)); !c.malformed {
		*field, c.in = c.text[len(c.text)-len(c.in):][:n], c.in[n:]
	}
}

// id and host check what they read, as it will stand in nodes.conf.
func (c *codec) id(field *string) {
	c.string(field)
	c.require(c.writing || *field == "" || isID(*field))
}

func (c *codec) host(field *string) {
	c.string(field)
	c.require(c.writing || isHost(*field))
}

func (c *codec) claim(claim *Claim) {
	c.id(&claim.ID)
	number(c, &claim.Epoch, math.MaxInt64)
	for i := range length(c, &claim.Slots) {
		r := &claim.Slots[i]
		number(c, &r.First, slot.Count-1)
		number(c, &r.Last, slot.Count-1)
		c.require(r.IsValid() && (i == 0 || r.First > claim.Slots[i-1].Last+1))
	}
}

func isID(text string) bool { return len(text) == idLen && isHost(text) }

func isHost(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r <= ',' || r == '@' || r == '=' || r > 'z' })
}
