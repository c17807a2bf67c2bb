# Each target installs what it needs. CONTRIBUTING.md describes them.
CARGO ?= cargo
LAYTERM = target/release/layterm
# Real data, for the benchmark, the quality figures, training, and the tests that are ignored without it.
DATA ?= $(wildcard ../shared/data)
export PATH := $(PATH):$(HOME)/.cargo/bin

.PHONY: demo build debug test test-outside test-spark lint bench quality models openapi

demo: build
	scripts/install.sh postgres
	$(LAYTERM) demo

build:
	scripts/install.sh rust
	$(CARGO) build --release --locked

debug:
	scripts/install.sh rust postgres
	$(CARGO) build --locked

test: debug node_modules
	scripts/install.sh curl jq
	scripts/install.sh pgbouncer
	LAYTERM_TEST_DATA="$(abspath $(DATA))" $(CARGO) test --locked $(if $(wildcard $(DATA)),-- --include-ignored)
	scripts/install.sh chromium firefox
	npm test
	npm run test-firefox

test-outside: debug target/venv/outside node_modules target/lforms
	scripts/install.sh java lucene curl jq chromium
	node --test tests/outside/lforms.test.js
	PATH="$(CURDIR)/target/venv/outside/bin:$$PATH" pytest tests/outside
	scripts/schemathesis.sh

test-spark: debug target/venv/spark
	scripts/install.sh java
	target/venv/spark/bin/pytest tests/spark

lint: target/venv/lint node_modules
	scripts/install.sh rust shellcheck
	$(CARGO) fmt --check
	$(CARGO) clippy --locked --all-targets -- -D warnings
	scripts/audit.sh
	shellcheck scripts/*.sh .ci/run
	target/venv/lint/bin/ruff check
	target/venv/lint/bin/ruff format --check
	target/venv/lint/bin/mypy
	npm run lint

bench: build target/venv/bench
	scripts/install.sh postgres wrk
	target/venv/bench/bin/python bench/run.py --layterm $(LAYTERM) --data "$(DATA)" $(ONLY)

quality: build target/venv/quality
	scripts/install.sh postgres
	@target/venv/quality/bin/python bench/quality.py --layterm $(LAYTERM) --data "$(DATA)" $(if $(MISSES),--misses) $(ONLY)

models:
	scripts/install.sh rust
	CARGO="$(CARGO)" scripts/models.sh "$(DATA)"

openapi:
	$(CARGO) run --quiet -- openapi > target/openapi.yaml
	mv target/openapi.yaml openapi.yaml

node_modules: package-lock.json
	scripts/install.sh node
	npm ci --no-audit --no-fund
	touch $@

# The package has its bundles, so the sources that it depends on are not needed.
target/lforms:
	scripts/install.sh node
	mkdir -p target
	cd target && tar -xzf "$$(npm pack --silent lforms@40.1.3)" && mv package lforms

target/venv/%: scripts/requirements-%.txt
	scripts/install.sh python
	python3 -m venv $@
	$@/bin/pip install --quiet --requirement $<
	touch $@
