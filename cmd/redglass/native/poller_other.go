//go:build !linux

package native

const pollerName = "goroutines"

func newPoller() (poller, error) { return newPortablePoller(), nil }
