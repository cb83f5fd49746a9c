# Each target installs what it needs. It takes Rust, Node, Python 3, Go, a C compiler and pkg-config.

PREFIX ?= /usr/local

VENV := .venv/bin
NODE_BIN := node_modules/.bin
GO_MODULES := bindings-go bindings-go/outcapcobra examples/go
GO_SCRIPTS := tests/drivers/driver.go benches/sides/native.go
GO_ENV := PKG_CONFIG_PATH="$(CURDIR)/target/c/lib/pkgconfig"

.PHONY: build cli c install node python header demo packages lint fmt bench fuzz
.PHONY: test test-rust test-node test-python test-go test-install rust-driver

build: cli c node python

cli:
	cargo build --release -p outcap-cli

# The tests and benchmarks of C and Go use the installation in target/c.
c:
	cargo build --release -p outcap-cli -p outcap-ffi
	ffi/link.sh
	ffi/install.sh target/c

install: c
	ffi/install.sh "$(PREFIX)" "$(DESTDIR)"

node: node_modules/.installed mcp-server/node_modules/outcap
	node bindings-node/build.js

python: .venv/.installed
	VIRTUAL_ENV="$(CURDIR)/.venv" $(VENV)/maturin develop --release --quiet
	$(VENV)/python -m compileall -q bindings-python/outcap

# outcap-mcp is a package of its own, which finds this checkout as it would an installed outcap.
mcp-server/node_modules/outcap:
	mkdir -p $(@D)
	ln -sfn ../.. $@

node_modules/.installed: package-lock.json
	npm ci --ignore-scripts --no-audit --no-fund
	touch $@

.venv/.installed: requirements-dev.txt
	python3 -m venv .venv
	$(VENV)/pip install --quiet --disable-pip-version-check -r requirements-dev.txt
	touch $@

header:
	UPDATE=1 cargo test --release -p outcap-ffi --test header

# The suite fails on purpose, so exit code 1 is the expected one.
demo: cli .venv/.installed
	PATH="$(CURDIR)/$(VENV):$$PATH" target/release/outcap run -- pytest -v --no-header examples/prices.py || test $$? = 1

packages: .venv/.installed
	$(VENV)/maturin build --release --out dist
	npm pack --pack-destination dist . ./mcp-server

test: test-rust test-node test-python test-go

test-rust:
	cargo test --workspace

test-node: build
	node --test --test-reporter=spec bindings-node/test/*.test.js mcp-server/test/*.test.js

# Go does not notice that a C library has changed, so its results are not cached.
test-go: c
	set -e; for module in $(GO_MODULES); do $(GO_ENV) GOEXPERIMENT=cgocheck2 go -C $$module test -race -count=1 ./...; done

rust-driver:
	cargo build --release --example rust-driver

test-python: build rust-driver
	$(VENV)/pytest -q

test-install: node_modules/.installed .venv/.installed
	$(VENV)/pytest -q tests/install/packages.py tests/install/c_and_go.py

lint: c python mcp-server/node_modules/outcap node_modules/.installed .venv/.installed
	cargo fmt --check
	cargo fmt --check --manifest-path fuzz/Cargo.toml
	cargo clippy --workspace --all-targets -- -D warnings
	cargo clippy --manifest-path fuzz/Cargo.toml --target-dir target -- -D warnings
	$(VENV)/ruff format --check
	$(VENV)/ruff check
	$(VENV)/mypy
	$(VENV)/stubtest outcap --mypy-config-file pyproject.toml --allowlist bindings-python/stubtest-allowlist.txt
	$(NODE_BIN)/eslint
	$(NODE_BIN)/tsc
	! gofmt -l $(GO_MODULES) $(GO_SCRIPTS) | grep .
	set -e; for module in $(GO_MODULES); do $(GO_ENV) go -C $$module vet ./...; done
	set -e; for script in $(GO_SCRIPTS); do $(GO_ENV) go -C bindings-go vet ../$$script; done
	go run github.com/rhysd/actionlint/cmd/actionlint@v1.7.12

fmt: .venv/.installed
	cargo fmt
	cargo fmt --manifest-path fuzz/Cargo.toml
	gofmt -w $(GO_MODULES) $(GO_SCRIPTS)
	$(VENV)/ruff check --fix-only --quiet
	$(VENV)/ruff format --quiet

bench: build
	cargo build --release --example clean-bench
	$(VENV)/python benches/run.py $(BENCH)

# Five minutes a target. It needs `cargo install --locked cargo-fuzz`.
fuzz:
	set -e; for target in $$(cargo fuzz list); do cargo fuzz run -s none $$target -- -dict=fuzz/words.dict -max_total_time=300; done
