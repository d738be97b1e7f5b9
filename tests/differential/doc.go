// Package differential compares the engine with real Redis. README.md describes the files under testdata.
package differential
