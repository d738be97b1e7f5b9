module github.com/redglass/redglass

go 1.26.0

require (
	github.com/redis/go-redis/v9 v9.24.1
	github.com/yuin/gopher-lua v1.1.2
	golang.org/x/sys v0.50.0
	maragu.dev/gomponents v1.4.0
	pgregory.net/rapid v1.3.0
)

require (
	github.com/cespare/xxhash/v2 v2.3.0 // indirect
	go.uber.org/atomic v1.12.0 // indirect
)
