// Package failover runs replication, Sentinel and Cluster through seeded storms of faults.
//
// A seed picks the mode, the layout, the settings, which kinds of fault there are and when they strike. Elections are
// checked as they happen. Then the faults stop, and the nodes must agree again within a fixed time. Only what Redis
// promises is asserted: a failover may lose acknowledged writes.
package failover
