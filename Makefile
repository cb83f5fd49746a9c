# Each target installs what it needs. It takes Rust, Node, Python 3 and a C compiler.

PREFIX ?= /usr/local

VENV := .venv/bin
NODE_BIN := node_modules/.bin

.PHONY: build cli c install node python header test test-rust test-node test-python lint fmt bench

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

test: test-rust test-node test-python

test-rust:
	cargo test --workspace

test-node: build
	node --test --test-reporter=spec bindings-node/test/*.test.js mcp-server/test/*.test.js

test-python: build
	$(VENV)/pytest -q

lint: mcp-server/node_modules/outcap node_modules/.installed .venv/.installed
	cargo fmt --check
	cargo clippy --workspace --all-targets -- -D warnings
	$(VENV)/ruff format --check
	$(VENV)/ruff check
	$(VENV)/mypy
	$(NODE_BIN)/eslint
	$(NODE_BIN)/tsc

fmt: .venv/.installed
	cargo fmt
	$(VENV)/ruff check --fix-only --quiet
	$(VENV)/ruff format --quiet

bench: build
	cargo build --release --example clean-bench
	$(VENV)/python benches/run.py $(BENCH)
