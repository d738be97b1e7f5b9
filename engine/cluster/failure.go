package cluster

// Silence returns for how many milliseconds a node has owed a reply and sent nothing at all.
func (c *State) Silence(m *Member) int64 {
	if m.AwaitedSince == 0 {
		return 0
	}
	return c.since(max(m.AwaitedSince, m.HeardAt))
}

// Reporting counts the other masters that have lately said that they cannot reach a node.
func (c *State) Reporting(m *Member) (masters int) {
	for _, report := range m.Reports {
		if report.By.Serves() && c.since(report.At) <= 2*c.Settings.NodeTimeout {
			masters++
		}
	}
	return masters
}

// Agreeing is Reporting, with this node too if it is such a master.
func (c *State) Agreeing(m *Member) int {
	if c.Myself.Serves() && m.Health != Healthy {
		return c.Reporting(m) + 1
	}
	return c.Reporting(m)
}

func (c *State) failIfAgreed(m *Member) {
	if m.Health == Suspected && c.Agreeing(m) >= c.Majority() {
		c.setHealth(m, Failed, nil)
		c.broadcast(&Message{Kind: Fail, About: Claim{ID: m.ID}})
	}
}

// answered takes a PONG. A master that has failed stays so for a while, to let a failover that has begun finish.
func (c *State) answered(m *Member) {
	m.AwaitedSince, m.PongAt = 0, c.now()
	if m.Health != Failed || !m.Serves() || c.since(m.FailedAt) > 2*c.Settings.NodeTimeout {
		c.setHealth(m, Healthy, nil)
	}
}

func (c *State) setHealth(m *Member, health Health, toldBy *Member) {
	if m.Health == health {
		return
	}
	if health == Failed {
		m.FailedAt = c.now()
		c.server.Log("Node " + m.ID + " has failed")
	}
	c.changed, c.unsaved = true, c.unsaved || health == Failed || m.Health == Failed
	m.Health = health
	c.emit(HealthChanged{c, m, toldBy})
}
