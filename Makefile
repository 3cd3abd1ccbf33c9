PYTHON ?= python3
BIN := .venv/bin
FASHION_MNIST := /usr/share/datasets/fashion-mnist

.PHONY: test lint demo zoo zoo-check bench bench-check docs

test: lint $(FASHION_MNIST)
	$(BIN)/pytest -n 2 --dist loadgroup

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

demo: .venv/demo
	$(BIN)/nndoctor demo

zoo: .venv/dev .venv/zoo $(FASHION_MNIST)
	$(BIN)/python benchmarks/zoo.py

zoo-check: .venv/dev .venv/zoo $(FASHION_MNIST)
	$(BIN)/python benchmarks/zoo.py --check

bench: .venv/dev
	$(BIN)/python benchmarks/cost.py

bench-check: .venv/dev .venv/zoo $(FASHION_MNIST)
	$(BIN)/python benchmarks/check_cost.py

docs: .venv/dev
	$(BIN)/python -m nndoctor.reports.pages docs/rules

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/dev .venv/demo .venv/zoo: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[$(@F)]'
	touch $@

# As root on Debian this installs itself. Anyone else is told how, and the programs that need it are skipped.
$(FASHION_MNIST):
	@if [ "$$(id -u)" = 0 ] && command -v apt-get >/dev/null; then \
		apt-get update -qq && apt-get install -y -qq dataset-fashion-mnist; \
	else \
		echo "Fashion-MNIST is missing: install Debian's dataset-fashion-mnist to run the programs that use it."; \
	fi
