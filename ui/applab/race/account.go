package race

import (
	"slices"
	"strconv"

	"github.com/redglass/redglass/ui/applab"
)

const openingBalance, deposit = 100, 10

// An account is the modelled row that a lock guards. Each client reads its balance, and writes back a larger one.
type account struct {
	*table
	balance, deposits int
	// fence is the highest fencing token that the row has seen, and tokens are the clients' own.
	fence  int
	tokens map[*actor]int
	// inside are the clients that have got the lock and are yet to write.
	inside     []*actor
	overlapped bool
	// incidents are findings that stand whatever happens later.
	incidents []applab.Finding
}

func newAccount(t *table) *account {
	for _, a := range t.actors {
		a.role = "app.role-depositor"
	}
	return &account{table: t, balance: openingBalance, tokens: map[*actor]int{}}
}

// enter notes that a client believes the lock to be its own.
func (c *account) enter(a *actor) {
	c.overlapped = c.overlapped || slices.ContainsFunc(c.inside, func(other *actor) bool { return !other.crashed })
	c.inside = append(c.inside, a)
}

// steps is the work done under the lock. With fencing, it begins by taking a token from issue.
func (c *account) steps(issue func(*actor) int) []step {
	steps := []step{{"read", c.read}, {"write", c.write}}
	if c.On("fencing") {
		steps = slices.Insert(steps, 0, step{"token", func(a *actor) { c.tokens[a] = issue(a) }})
	}
	return steps
}

// read raises the fence too. If only writes did, a stale holder could still write between this read and its write.
func (c *account) read(a *actor) {
	if c.On("fencing") {
		c.fence = max(c.fence, c.tokens[a])
		a.query(c.fence, "UPDATE fence = MAX(fence, "+strconv.Itoa(c.tokens[a])+")")
	}
	a.seen = a.query(c.balance, "SELECT balance")
}

func (c *account) write(a *actor) {
	c.inside = slices.DeleteFunc(c.inside, func(other *actor) bool { return other == a })
	statement := []any{"UPDATE balance =", a.seen + deposit}
	if c.On("fencing") {
		statement = append(statement, "WHERE fence <=", c.tokens[a])
	}
	if c.tokens[a] < c.fence {
		a.query(0, statement...)
		c.incidents = append(c.incidents, applab.Good.Find("app.fenced", a.name, c.tokens[a], c.fence))
		return
	}
	a.query(1, statement...)
	c.balance, c.deposits = a.seen+deposit, c.deposits+1
}

func (c *account) verdict() (findings []applab.Finding) {
	switch owed := openingBalance + c.deposits*deposit; {
	case c.balance != owed:
		findings = append(findings, applab.Bad.Find("app.update-lost", c.balance, owed))
	case c.overlapped:
		findings = append(findings, applab.Mixed.Find("app.two-holders"))
	case c.isOver() && len(c.incidents) == 0:
		findings = append(findings, applab.Good.Find("app.exclusive", c.deposits, c.balance))
	}
	return append(findings, c.incidents...)
}
