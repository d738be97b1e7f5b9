// Package interop runs the native server over loopback with real Redis, its Sentinel, redis-cli and go-redis.
package interop
