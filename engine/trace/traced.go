//go:build !untraced

package trace

const compiledIn = true
