# `make bench-limits` needs Python 3.10. CASES='archives/ yaml' runs those whose names contain one.

PYTHON ?= python3

.PHONY: bench-limits

bench-limits: $(BUILD)/repoguard
	@$(PYTHON) -B bench/limits.py --program $< $(CASES)
