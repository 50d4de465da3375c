# The flags that harden a release build. Each is used only if the compiler takes it without a warning
# beside the user's own flags, which come later and so have the last word.

EMPTY_PROGRAM := printf '\043include <string.h>\nint main(void) { return 0; }\n'
if_it_compiles = $(shell $(EMPTY_PROGRAM) | \
	$(CC) -Werror $(1) $(CPPFLAGS) $(CFLAGS) -S -x c -o /dev/null - 2>/dev/null && echo $(1))

# Level 3 needs a recent compiler, both need optimization, and a distribution may have chosen one.
FORTIFY = $(or $(call if_it_compiles,-U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=3), \
	$(call if_it_compiles,-U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2))
CONTROL_FLOW = $(or $(call if_it_compiles,-fcf-protection=full), \
	$(call if_it_compiles,-mbranch-protection=standard))
PLAIN_HARDENING = $(call remember,PLAIN_HARDENING,-fPIE -fstack-protector-strong \
	$(call if_it_compiles,-fstack-clash-protection) $(CONTROL_FLOW) $(FORTIFY))

ifdef SANITIZE
HARDENING := -fsanitize=address,undefined -fno-sanitize-recover=all -DREPOGUARD_SANITIZED
else
HARDENING = $(PLAIN_HARDENING)
endif

# Other formats have none of these linker options.
IS_ELF = $(call remember,IS_ELF,$(filter __ELF__,$(shell $(CC) $(CFLAGS) -dM -E -x c /dev/null)))
ELF_HARDENING := -Wl,-z,relro,-z,now,-z,noexecstack
RULES_OUT_PIE = $(SANITIZE)$(filter -static -static-pie -no-pie,$(CFLAGS) $(LDFLAGS))
LINK_HARDENING = $(if $(IS_ELF),$(ELF_HARDENING))
POSITION_INDEPENDENT = $(if $(IS_ELF),$(if $(RULES_OUT_PIE),,-pie))
