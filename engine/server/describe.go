package server

import (
	"cmp"
	"fmt"
)

const replyBuffer = 16 << 10

// Describe returns the client's line in CLIENT LIST. The sizes of its fixed buffers are those of a model.
func (c *Client) Describe() string {
	now, queued, argBytes := c.server.Now(), -1, 0
	if c.Transaction != nil {
		queued = len(c.Transaction.Queued)
	}
	if c.running && c.server.depth > 0 {
		argBytes = totalLen(c.server.calls[0].Args)
	}
	command, user, redirect, protocol := "NULL", "(superuser)", int64(-1), 2
	if c.LastCommand != nil {
		command = c.LastCommand.Name
	}
	if c.User != nil {
		user = c.User.Name
	}
	if c.Tracking != nil {
		redirect = c.Tracking.Redirect
	}
	if c.RESP3() {
		protocol = 3
	}
	overflow := max(c.Backlog()-replyBuffer, 0)
	return fmt.Sprintf("id=%d addr=%s laddr=%s fd=%d name=%s age=%d idle=%d flags=%s db=%d sub=%d psub=%d ssub=%d multi=%d "+
		"qbuf=%d qbuf-free=%d argv-mem=%d multi-mem=%d rbs=%d rbp=%d obl=%d oll=%d omem=%d tot-mem=%d events=r "+
		"cmd=%s user=%s redir=%d resp=%d lib-name=%s lib-ver=%s",
		c.ID, c.Addr, c.LocalAddr, c.ID, c.Name, (now-c.Created)/1000, (now-c.LastActive)/1000, c.flagLetters(), c.DB,
		c.Subscriptions[0], c.Subscriptions[1], c.Subscriptions[2], queued,
		c.QueryLen(), cap(c.query)-len(c.query), argBytes, c.queuedBytes(), replyBuffer, replyBuffer, c.Backlog()-overflow,
		(overflow+replyBuffer-1)/replyBuffer, overflow, c.Footprint()+argBytes,
		command, user, redirect, protocol, c.LibName, c.LibVersion)
}

// Footprint returns the bytes that Redis would hold for the client between commands.
func (c *Client) Footprint() int {
	return ClientFootprint + cap(c.query) + c.queuedBytes() + max(c.Backlog()-replyBuffer, 0)
}

func (c *Client) queuedBytes() (n int) {
	if c.Transaction != nil {
		for _, queued := range c.Transaction.Queued {
			n += totalLen(queued.Args)
		}
	}
	return n
}

func totalLen(args [][]byte) (n int) {
	for _, arg := range args {
		n += len(arg)
	}
	return n
}

func (c *Client) flagLetters() string {
	tracking := cmp.Or(c.Tracking, new(Tracking))
	var letters []byte
	for _, flag := range []struct {
		letter byte
		set    bool
	}{
		{'O', c.Flags&Monitoring != 0}, {'S', c.Role == Replica}, {'M', c.Role == Master}, {'P', c.IsSubscribed()},
		{'x', c.Transaction != nil}, {'b', c.wait != nil}, {'t', c.Tracking != nil}, {'R', tracking.RedirectIsBroken},
		{'B', tracking.Broadcast}, {'d', c.watchBroken}, {'c', c.Flags&closeAfterReply != 0},
		{'r', c.Flags&ReplicaReads != 0}, {'e', c.Flags&NoEvict != 0}, {'T', c.Flags&NoTouch != 0},
	} {
		if flag.set {
			letters = append(letters, flag.letter)
		}
	}
	return cmp.Or(string(letters), "N")
}
