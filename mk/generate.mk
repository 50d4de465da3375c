# Files that are made from the tables of src/cli and from signatures/, and kept in the repository so
# that installing needs no test library. Run `make generate` after changing either.

COMPLETIONS := $(BUILD)/tests/tools/completions
MANUAL := $(BUILD)/tests/tools/manual
REFERENCE := $(BUILD)/tests/tools/reference

.PHONY: generate

generate: $(COMPLETIONS) $(MANUAL) $(REFERENCE)
	@$(COMPLETIONS) bash <tests/tools/shells/bash >completions/repoguard.bash
	@$(COMPLETIONS) zsh <tests/tools/shells/zsh >completions/_repoguard
	@$(COMPLETIONS) fish <tests/tools/shells/fish >completions/repoguard.fish
	@rm -rf man && mkdir man && $(MANUAL) man
	@$(REFERENCE) rules >docs/rules.md
	@$(REFERENCE) tools >docs/tools.md

# It holds the version and its date.
$(MANUAL).o: Makefile

# These tests compare the files with what would be made now.
$(BUILD)/tests/cli/completions_test: | $(COMPLETIONS)
$(BUILD)/tests/docs/manual_test: | $(MANUAL)
$(BUILD)/tests/docs/pages_test: | $(BUILD)/tests/tools/zip_fixture
$(BUILD)/tests/docs/reference_test: | $(REFERENCE)
