VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
MODULES := $(patsubst %/go.mod,%,$(wildcard ./go.mod bench/go.mod examples/*/go.mod))
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64

EXAMPLE := examples/platform
ADDR ?= 127.0.0.1:8080
# The race detector needs a C compiler, without which Go turns cgo off.
RACE ?= $(if $(filter 1,$(shell go env CGO_ENABLED)),-race)

LINT_VERSION := v2.15.0
LINTER ?= $(CURDIR)/bin/lint-$(LINT_VERSION)/golangci-lint

.PHONY: build run test race lint check bench bench-code dist clean

## build: bin/charter
build:
	go build -o bin/ ./cmd/charter

## run: generate and serve the example, and print requests to try
run:
	go -C $(EXAMPLE) tool charter gen
	go -C $(EXAMPLE) build -o "$(CURDIR)/bin/platform" ./cmd/server
	exec bin/platform --demo --addr "$(ADDR)" --database $(EXAMPLE)/platform.db

## test: the tests of charter and of the example
test:
	@set -e; for module in $(filter-out bench $(EXAMPLE),$(MODULES)); do echo "go test $$module"; go -C $$module test ./...; done
	go test -tags checked ./runtime/wire
	go -C $(EXAMPLE) test $(RACE) -count=1 ./...
	@test -n "$$PLATFORM_TEST_POSTGRES" || echo "The example's PostgreSQL tests were skipped. To run them: .ci/with-postgres make test"

## race: the runtime and generated code under the race detector, less the tests on outside data
race:
	CHARTER_SHARED= go test -race ./runtime/... ./gen ./schemas/gateway

## lint: go vet and golangci-lint on every module, tests included
lint: $(LINTER) bench-code
	@set -e; for module in $(MODULES); do echo "lint $$module"; go -C $$module vet ./...; (cd $$module && $(LINTER) run --allow-serial-runners ./...); done
	$(LINTER) run --allow-serial-runners ./.ci/dist

# A version after the @ keeps the linter's requirements out of go.mod.
$(LINTER):
	GOBIN="$(dir $@)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)

## check: charter's gates on this repository's own contracts and docs
check: build
	@set -e; for config in $(wildcard docs/testdata/*/charter.yaml); do (cd $$(dirname $$config) && "$(CURDIR)/bin/charter" gen); done
	@set -e; for config in $(wildcard docs/charter.yaml examples/*/charter.yaml); do echo "charter check $$config"; (cd $$(dirname $$config) && "$(CURDIR)/bin/charter" check); done

## bench: the ratios against other generators and validators
bench: bench-code
	cd bench && go run .

# The benchmark's module does not compile until both sides' code is generated.
bench-code:
	go -C bench generate .

## dist: an archive for each platform, and their checksums, in dist/
dist:
	go run ./.ci/dist -version "$(VERSION)" $(PLATFORMS)

clean:
	rm -rf bin dist
