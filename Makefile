SHELL := bash
ENV := . scripts/env.sh &&

.PHONY: setup demo test lint docs

setup:
	@scripts/setup.sh

demo: setup
	@$(ENV) python scripts/demo.py

lint: setup
	$(ENV) ruff check . && ruff format --check . && mypy

test: lint
	$(ENV) python -m pytest -n 2 --dist loadgroup

docs: setup
	$(ENV) python scripts/parameter_docs.py >docs/parameters.md
