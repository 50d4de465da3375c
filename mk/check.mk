# Tests and linters. Each tests/**/*_test.c is one program, and `make check-parse/jsonc` runs
# tests/parse/jsonc_test.c alone.

TEST_SOURCES := $(sort $(wildcard tests/*.c tests/*/*.c))
TESTS := $(patsubst tests/%_test.c,%,$(filter %_test.c,$(TEST_SOURCES)))
SUPPORT := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/support/*.c))
TEST_FLAGS = -Itests $(TEST_CFLAGS) -DBUILD_FOLDER='"$(abspath $(BUILD))"' \
	-DCHECKOUT_FOLDER='"$(CURDIR)"' -DREPOGUARD_VERSION_DATE='"$(VERSION_DATE)"'
C_FILES := $(SOURCES) $(TEST_SOURCES) $(wildcard src/*/*.h src/*/*/*.h src/*/*/*/*.h tests/*/*.h)
SHELL_SCRIPTS := $(filter-out %.awk,$(wildcard .ci/run scripts/* completions/*.bash))

.PHONY: check fixtures sanitize lint lint-format lint-shell format

check: $(BUILD)/repoguard $(TESTS:%=$(BUILD)/tests/%_test)
	@sh scripts/run-tests $(filter %_test,$^)

$(TESTS:%=check-%): check-%: $(BUILD)/tests/%_test $(BUILD)/repoguard
	@$<

fixtures: $(BUILD)/tests/fixtures_test
	@$< $(ONLY)

sanitize:
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/sanitize SANITIZE=1 CFLAGS='-O1 -g' check

$(BUILD)/tests/%.o: tests/%.c | test-libraries
	@mkdir -p $(@D)
	@echo "compile $<"
	@$(COMPILE) $(TEST_FLAGS) -c -o $@ $<

$(BUILD)/tests/support.a: $(SUPPORT)
	@rm -f $@
	@$(AR) qcs $@ $^

$(BUILD)/tests/%: $(BUILD)/tests/%.o $(BUILD)/tests/support.a $(BUILD)/librepoguard.a
	@$(LINK) -o $@ $^ $(LIBRARY_LIBS) $(TEST_LIBS) $(LDLIBS)

lint: lint-format lint-shell $(addprefix tidy/,$(SOURCES) $(TEST_SOURCES))

lint-format:
	@clang-format --dry-run --Werror $(C_FILES)

lint-shell:
	@shellcheck $(SHELL_SCRIPTS)

# `make tidy/src/base/str.c` checks one file.
tidy/%: FORCE | test-libraries
	@echo "tidy $*"
	@clang-tidy --quiet $* -- $(SOURCE_FLAGS) $(TEST_FLAGS) -fno-caret-diagnostics

format:
	@clang-format -i $(C_FILES)
