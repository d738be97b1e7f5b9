//go:build !(linux || darwin || freebsd || netbsd || openbsd)

package native

// reserve is missing where there is no flock.
var reserve func(path string) error
