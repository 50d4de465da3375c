# `make check-peers` compares our readers with other implementations. Unlike `make check`, it needs
# node, npm and Python 3.11 or later.

PEER_SEEDS ?= 10
JSONC_PARSER_VERSION := 3.3.1
JSONC_PARSER := $(BUILD)/peers/jsonc-parser-$(JSONC_PARSER_VERSION)
READ_DOCUMENTS := $(BUILD)/tests/peers/read_documents

.PHONY: check-peers check-peers-jsonc check-peers-toml

check-peers: check-peers-jsonc check-peers-toml

check-peers-jsonc: $(READ_DOCUMENTS) $(JSONC_PARSER)/node_modules/jsonc-parser/package.json
	@NODE_PATH=$(JSONC_PARSER)/node_modules node tests/peers/jsonc.cjs $< $(PEER_SEEDS)

check-peers-toml: $(READ_DOCUMENTS)
	@python3 tests/peers/toml.py $< $(PEER_SEEDS)

$(JSONC_PARSER)/node_modules/jsonc-parser/package.json:
	npm install --prefix $(JSONC_PARSER) --ignore-scripts --no-save --no-audit --no-fund \
		jsonc-parser@$(JSONC_PARSER_VERSION)
