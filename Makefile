# The linter is a module of its own, so that its dependencies are not Leasebook's.
GOLANGCI_LINT ?= go tool -modfile=tools/go.mod golangci-lint

PREFIX ?= /usr/local
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo unreleased)
TARGETS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64
OUT = leasebook
# Not every shell expands the ~ in PREFIX=~/.local.
BIN = $(DESTDIR)$(if $(filter ~/%,$(firstword $(PREFIX))),$(subst ~/,$(HOME)/,$(PREFIX)),$(PREFIX))/bin

.PHONY: build install dist demo test test-faults test-safeguards bench screenshot lint generate

build:
	CGO_ENABLED=0 go build -trimpath -ldflags='-s -X main.version=$(VERSION)' -o "$(OUT)" ./cmd/web

install: build
	install -d "$(BIN)"
	install -m 755 "$(OUT)" "$(BIN)/leasebook"

dist:
	scripts/dist $(VERSION) $(TARGETS)

demo:
	@scripts/need postgresql
	go run ./cmd/web demo

test:
	@scripts/need postgresql chromium slapd
	go test -timeout 60m ./...

test-faults:
	@scripts/need postgresql
	go run ./cmd/faults $(ARGS)

# Shows that the fault suite notices a server built without each safeguard.
test-safeguards:
	@scripts/need postgresql
	for s in lock fence clock gate; do go run ./cmd/faults -without $$s -operations 3000 -faults 10 -long-blockages 0 -limit 1m || exit 1; done
	go run ./cmd/faults -without downtime -operations 1500 -faults 10 -long-blockages 1 -calm 200ms -limit 5m

bench:
	@scripts/need postgresql
	go run ./cmd/bench $(ARGS)

screenshot:
	@scripts/need postgresql chromium
	go run ./cmd/screenshot docs/board.png

lint:
	go vet ./...
	$(GOLANGCI_LINT) run

generate:
	go tool templ fmt templates
	go tool templ generate
