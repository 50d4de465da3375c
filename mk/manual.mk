# The manual pages of the file formats are made from docs/ while building. Those of the commands
# come from `make generate`.

FORMAT_PAGES := $(BUILD)/repoguard-policy.5 $(BUILD)/repoguard-signatures.5

# The heading of the passage to take, and the page's summary.
manual_page = mkdir -p $(@D) && awk -f scripts/manual-page.awk -v heading='$(1)' -v summary='$(2)' \
	-v name=$(basename $(@F)) -v version=$(VERSION) -v date=$(VERSION_DATE) $< >$@

all: $(FORMAT_PAGES)

$(BUILD)/repoguard-policy.5: docs/usage.md scripts/manual-page.awk Makefile
	@$(call manual_page,Policies,what fails a scan and which findings to ignore)

$(BUILD)/repoguard-signatures.5: docs/signatures.md scripts/manual-page.awk Makefile
	@$(call manual_page,Signatures,teach repoguard another tool)
