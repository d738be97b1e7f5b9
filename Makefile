# Needs Go, Node 20 or later, and make. Everything else is fetched on first use.

WASM := GOOS=wasip1 GOARCH=wasm
BUILD := npm run --silent build --
# Property tests draw the same cases each time. RAPID_SEED=0 draws new ones.
export RAPID_SEED ?= 1
NODE_MODULES := node_modules/.package-lock.json

.PHONY: run edge build site library worker binary test test-go test-wasm test-js lint format bench hot recording tcl clean
.NOTPARALLEL:

# Builds the playground and serves it. Without PORT it takes 8080, or any free port if that is taken.
run: site
	go run ./cmd/redglass serve --dir dist/site $(if $(PORT),--port $(PORT))

# Runs the Worker in workerd: make edge TOKEN=secret [PORT=8787] [DATA=FOLDER] [any variable of docs/edge.md].
edge: worker
	$(BUILD) serve-edge

build: site library worker binary

site library worker: $(NODE_MODULES)
	$(BUILD) $@

binary: site
	$(BUILD) embed
	go build -tags site -trimpath -o dist/redglass ./cmd/redglass

test: test-go test-wasm test-js

test-go:
	@for version in 7 8; do .ci/tool redis$$version >/dev/null || \
	  echo "WARNING: no Redis $$version here. Its recordings stand in, and tests that need it live are skipped."; done
	go test -count=1 ./...

test-wasm:
	$(WASM) go test -exec "$(CURDIR)/tests/support/wasi-exec.mjs" ./engine/... ./persist/... ./tests/differential ./wasm/build/straighten

test-js: build
	.ci/tool chromium >/dev/null
	node --test --test-concurrency=1 --test-reporter=spec $$(find tests -name '*.test.mjs' | sort)

lint: $(NODE_MODULES)
	go vet ./...
	$(WASM) go vet ./engine/... ./persist/... ./visualize/... ./ui/... ./wasm/...
	"$$(.ci/tool golangci-lint)" run --config .ci/golangci.yml ./...
	@# The unused linter does not know that the host calls //go:wasmexport functions.
	linter=$$(.ci/tool golangci-lint) && $(WASM) "$$linter" run --config .ci/golangci.yml --disable unused ./wasm/...
	npx biome check --error-on-warnings .
	for project in wasm/tsconfig.json $(wildcard wasm/*/tsconfig.json); do npx tsc -p $$project || exit; done

format: $(NODE_MODULES)
	go fmt ./...
	npx biome check --write .

# make bench [ROWS='Native|Library'] [CASES=REGEXP].
ALL_ROWS := Library|RawInNode|RawInChromium|Native|Miniredis|Families|Growth|Memory|Hooks|Persistence|Edge|FirstVisit|Reopen|Stage|LongRun
bench: build
	cd tests/bench && go test -timeout 0 -benchtime 1x -bench '$(or $(ROWS),$(ALL_ROWS))' -cases '$(CASES)'

# Lists anew the functions that the library's and the Worker's builds inline: see wasm/build/speed.ts.
hot:
	mkdir -p .cache
	go test ./tests/bench -run '^$$' -bench 'Engine$$' -benchtime 3s -o .cache/hot.test -cpuprofile .cache/engine.prof
	go test ./tests/bench -run '^$$' -bench EngineWidely -benchtime 1s -o .cache/hot.test -cpuprofile .cache/families.prof
	go test ./wasm/edge/isolate -run '^$$' -bench Pipeline -benchtime 4s -o .cache/hot.test -cpuprofile .cache/edge.prof
	go test ./wasm/library/switchboard -run '^$$' -bench Call -benchtime 4s -o .cache/hot.test -cpuprofile .cache/library.prof
	go tool pprof -top -nodecount 5000 -nodefraction 0.0002 .cache/*.prof | \
	  sed -En 's/ \((partial-)?inline\)$$//; s,^.*% +(github.com/),\1,p' | grep -v '/tests/\|Benchmark' | LC_ALL=C sort -u > wasm/build/hot.txt

# Scores the native server with Redis's own tests: make tcl SUITE=FOLDER [UNITS="unit/expire ..."]
# FOLDER holds the tests/ directory of Redis 7.2.6. The first run of a unit learns from real Redis which tests count.
TCL = python3 tests/tcl/tclsuite.py "$(or $(SUITE),$(error set SUITE to the folder that holds Redis's tests directory))"
TCL_FLAGS := --port {port} --bind 127.0.0.1 --enable-debug-command yes --enable-protected-configs yes

tcl:
	go build -o .cache/redglass ./cmd/redglass
	$(TCL) "$(CURDIR)/.cache/redglass server $(TCL_FLAGS)" $(UNITS) \
	  --oracle "$$(.ci/tool redis7) $(TCL_FLAGS)" --reference .cache/tcl-reference.json

# Retakes docs/playground.webp from the real page, with ffmpeg.
recording: site
	node tests/browser/recording.mjs

clean:
	rm -rf dist .cache cmd/redglass/site/files

$(NODE_MODULES): package-lock.json
	test -L node_modules || npm ci --ignore-scripts
