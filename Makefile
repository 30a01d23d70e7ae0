SHELL := bash
ENV := . scripts/env.sh &&

.PHONY: setup demo test lint docs reader gpu-check

setup:
	@scripts/setup.sh

demo: setup
	@$(ENV) python scripts/demo.py

lint: setup
	$(ENV) ruff check . && ruff format --check . && mypy

test: lint
	$(ENV) OMP_NUM_THREADS=1 python -m pytest -n 2 --dist loadfile --no-loadscope-reorder

# Without `make setup`, this uses whichever Python is active, so that it needs no network or ROS.
gpu-check:
	[ ! -d .ws/install ] || . scripts/env.sh; PYTHONPATH=.:$$PYTHONPATH python scripts/gpu_check.py

reader: setup
	$(ENV) PYTHONPATH=.:$$PYTHONPATH python scripts/reader/fit.py

docs: setup
	$(ENV) python scripts/parameter_docs.py >docs/parameters.md
