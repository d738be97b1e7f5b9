GO_WASM := GOOS=wasip1 GOARCH=wasm
BUILD := npm run --silent build --

.PHONY: site lint format

node_modules/.package-lock.json: package-lock.json
	@[ -L node_modules ] || npm ci --ignore-scripts

NODE_MODULES := node_modules/.package-lock.json

site: $(NODE_MODULES)
	$(BUILD) site

PACKAGES ?= ./...

lint: $(NODE_MODULES)
	go vet $(PACKAGES)
	$(GO_WASM) go vet ./wasm/...
	"$$(.ci/tool golangci-lint)" run --config .ci/golangci.yml $(PACKAGES)
	npx biome ci --error-on-warnings .
	npx tsc -p wasm

format: $(NODE_MODULES)
	gofmt -w .
	npx biome check --write .
