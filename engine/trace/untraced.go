//go:build untraced

package trace

// A program that never watches, such as the npm library, is built with this tag, and the compiler drops every trace point.
const compiledIn = false
