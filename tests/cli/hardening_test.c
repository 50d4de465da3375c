/* What mk/hardening.mk leaves in the built program's ELF headers. */
#include "support/scratch.h"
#include "support/testing.h"

#if defined(__ELF__) && !defined(REPOGUARD_SANITIZED)

#include <link.h>
#include <string.h>

static struct str program;

static int read_program(void **state __attribute__((unused)))
{
    program = scratch_read(BUILD_FOLDER, "repoguard");
    return 0;
}

static void read_at(void *out, size_t size, size_t offset)
{
    struct str bytes = str_skip(program, offset);
    assert_true(size <= bytes.len);
    memcpy(out, bytes.ptr, size);
}

/* Zeroed if there is none. */
static ElfW(Phdr) segment_of_type(uint32_t type)
{
    ElfW(Ehdr) header;
    read_at(&header, sizeof header, 0);
    for (size_t i = 0; i < header.e_phnum; i++) {
        ElfW(Phdr) segment;
        read_at(&segment, sizeof segment, header.e_phoff + i * sizeof segment);
        if (segment.p_type == type)
            return segment;
    }
    return (ElfW(Phdr)){0};
}

static uint64_t dynamic_flags(void)
{
    ElfW(Phdr) segment = segment_of_type(PT_DYNAMIC);
    ElfW(Dyn) entry;
    for (size_t at = 0; at < segment.p_filesz; at += sizeof entry) {
        read_at(&entry, sizeof entry, segment.p_offset + at);
        if (entry.d_tag == DT_FLAGS_1)
            return entry.d_un.d_val;
    }
    return 0;
}

TEST(it_loads_at_any_address)
{
    assert_true(dynamic_flags() & DF_1_PIE);
}

TEST(its_relocations_are_done_at_once_and_then_read_only)
{
    assert_true(dynamic_flags() & DF_1_NOW);
    assert_true(segment_of_type(PT_GNU_RELRO).p_memsz > 0);
}

TEST(its_stack_is_guarded_and_not_executable)
{
    assert_int_equal(segment_of_type(PT_GNU_STACK).p_flags, PF_R | PF_W);
    assert_true(str_contains(program, S("__stack_chk_fail")));
}

TEST(an_optimized_build_checks_its_calls_to_libc)
{
#if !defined(__OPTIMIZE__) || !defined(__GLIBC__)
    skip();
#endif
    assert_true(str_contains(program, S("printf_chk")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_loads_at_any_address),
        cmocka_unit_test(its_relocations_are_done_at_once_and_then_read_only),
        cmocka_unit_test(its_stack_is_guarded_and_not_executable),
        cmocka_unit_test(an_optimized_build_checks_its_calls_to_libc),
    };
    return cmocka_run_group_tests(tests, read_program, NULL);
}

#else

int main(void)
{
    return 0;
}

#endif
