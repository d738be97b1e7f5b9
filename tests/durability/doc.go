// Package durability tests the files of real processes: ours when it is killed, and Redis's when it is given ours.
package durability
