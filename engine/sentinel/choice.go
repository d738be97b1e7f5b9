package sentinel

import (
	"cmp"
	"slices"
	"strings"
)

// An Objection is why a replica cannot be promoted.
type Objection uint8

// The objections.
const (
	Eligible Objection = iota
	Unreachable
	// NeverPromote is a replica-priority of 0.
	NeverPromote
	// OldReport is a replica whose offset is not known well enough.
	OldReport
	// LongCutOff is a replica that lost its master long before the failure, so its data is old.
	LongCutOff
)

// Objection returns what speaks against promoting a replica.
func (m *Master) Objection(in *Instance) Objection {
	t := m.sentinel
	reportLifetime, mayBeCutOff := int64(3*InfoPeriod), 10*m.DownAfter
	if m.IsDown() {
		reportLifetime, mayBeCutOff = 5*PingPeriod, mayBeCutOff+t.since(m.DownSince)
	}
	switch {
	case in.IsDown() || !in.IsConnected() || t.since(in.AliveAt) > 5*PingPeriod:
		return Unreachable
	case in.Report.Priority == 0:
		return NeverPromote
	case t.since(in.Report.At) > reportLifetime:
		return OldReport
	case in.Report.LinkDownFor > mayBeCutOff:
		return LongCutOff
	}
	return Eligible
}

// Ranking returns the eligible replicas, best first: by lowest priority, then highest offset, then lowest run ID.
func (m *Master) Ranking() []*Instance {
	eligible := slices.DeleteFunc(slices.Clone(m.Replicas), func(in *Instance) bool { return m.Objection(in) != Eligible })
	slices.SortStableFunc(eligible, func(a, b *Instance) int {
		return cmp.Or(
			cmp.Compare(a.Report.Priority, b.Report.Priority),
			cmp.Compare(b.Report.Offset, a.Report.Offset),
			strings.Compare(a.RunID, b.RunID),
		)
	})
	return eligible
}
