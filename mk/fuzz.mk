# `make fuzz` needs clang with libFuzzer. FUZZ_TARGETS='toml zip' runs only those.

FUZZ_SECONDS ?= 300
FUZZ_CFLAGS ?= -O1 -g
FUZZ := $(BUILD)/tests/fuzz
FUZZ_LIBRARIES := $(BUILD)/tests/support.a $(BUILD)/librepoguard.a

.PHONY: fuzz

fuzz: $(FUZZ)/write_seeds
	@$(MAKE) --no-print-directory CC=clang BUILD=$(BUILD)/fuzz SANITIZE=1 \
		CFLAGS='$(FUZZ_CFLAGS) -fsanitize=fuzzer-no-link' $(BUILD)/fuzz/tests/fuzz/fuzzer
	@sh scripts/fuzz $(BUILD) $(FUZZ_SECONDS) $(FUZZ_TARGETS)

$(FUZZ)/fuzzer: $(FUZZ)/fuzzer.o $(FUZZ)/targets.o $(FUZZ_LIBRARIES)
	@$(LINK) -fsanitize=fuzzer -o $@ $^ $(LIBRARY_LIBS) $(TEST_LIBS) $(LDLIBS)

$(FUZZ)/replay_test $(FUZZ)/write_seeds: %: %.o $(FUZZ)/seeds.o $(FUZZ)/targets.o $(FUZZ_LIBRARIES)
	@$(LINK_TEST) -o $@ $^ $(LIBRARY_LIBS) $(TEST_LIBS) $(LDLIBS)
