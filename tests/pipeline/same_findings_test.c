/* How a fixture's tree arrives changes no finding. */
#include "base/path.h"
#include "pipeline/examine.h"
#include "pipeline/scan_target.h"
#include "support/archives.h"
#include "support/samples.h"
#include "support/scratch.h"
#include "support/testing.h"
#include "tree/target.h"

#include <sys/stat.h>
#include <unistd.h>

enum {
    FIXTURES_PER_COMMIT = 8
};

static struct signatures *signatures;
static struct samples samples;

static struct str id_of(const struct finding *finding)
{
    return finding->id;
}

/* Git directories, Python environments and node_modules are judged by how they came. */
static bool can_travel(const struct memory_file *file)
{
    struct str rest = str_lower(test_arena(), file->path);
    for (struct str name; str_next_field(&name, &rest, '/');)
        if (str_has_word(S(".. .git head node_modules pyvenv.cfg site-packages conda-meta"), name))
            return false;
    return file->kind != NODE_SPECIAL;
}

static bool all_can_travel(struct memory_files files)
{
    struct strs seen = {0};
    VEC_EACH (file, files) {
        if (!can_travel(file) || strs_contain(seen, file->path))
            return false;
        VEC_PUSH(test_arena(), &seen, file->path);
    }
    return true;
}

static const char *as_folder(struct memory_files files)
{
    const char *folder = scratch_folder();
    VEC_EACH (file, files) {
        const char *name = str_cstring(test_arena(), path_clean(test_arena(), file->path));
        const char *path = scratch_write(folder, name, file->content);
        assert_int_equal(file->kind == NODE_FILE ? chmod(path, file->executable ? 0755 : 0644)
                                                 : unlink(path),
                         0);
        if (file->kind == NODE_LINK)
            assert_int_equal(symlink(str_cstring(test_arena(), file->content), path), 0);
        if (file->kind == NODE_FOLDER)
            assert_int_equal(mkdir(path, 0755), 0);
    }
    return folder;
}

static struct str as_archive(const char *extension, struct memory_files files)
{
    VEC(struct packed) members = {0};
    VEC_EACH (file, files) {
        struct packed member = {.path = str_cstring(test_arena(), file->path)};
        if (file->kind == NODE_LINK)
            member.link = str_cstring(test_arena(), file->content);
        else if (file->kind == NODE_FOLDER)
            member.mode = S_IFDIR | 0755;
        else
            member = (struct packed){member.path, file->content,
                                     .mode = S_IFREG | (file->executable ? 0755 : 0644)};
        VEC_PUSH(test_arena(), &members, member);
    }
    VEC_PUSH(test_arena(), &members, (struct packed){0});
    return archive_of(extension, members.items);
}

static struct strs in_tree(struct tree *tree)
{
    struct arena arena = {0};
    struct strs lines = sample_finding_lines(
        examine_tree(&arena, tree, signatures, (struct scan_settings){0}), id_of);
    arena_release(&arena);
    return lines;
}

static struct strs in_folder(struct memory_files files)
{
    struct target target;
    assert_int_equal(target_open(&target, test_arena(), as_folder(files)), 0);
    struct tree *tree = tree_new(test_arena());
    target_list(tree, &target);
    struct strs lines = in_tree(tree);
    tree_close(tree);
    target_close(&target);
    return lines;
}

static struct strs in_zip(struct memory_files files)
{
    return in_tree(archive_tree(as_archive(".zip", files)));
}

static struct strs in_tar(struct memory_files files)
{
    return in_tree(archive_tree(as_archive(".tar", files)));
}

/* With no work tree left, so that only the commit can be the source. */
static struct strs in_commit(struct memory_files files)
{
    const char *repository = scratch_folder();
    scratch_must(repository,
                 "git init -q --template= && echo '* -text -ident -filter' >a && mkdir .git/info &&"
                 " mv a .git/info/attributes && git --work-tree=%s add -Af && git commit -qm all",
                 as_folder(files));
    struct scan_request request = {repository, signatures, .commits = {.rev = S("HEAD")}};
    struct report report;
    struct str error;
    assert_true(scan_target(&report, &error, test_arena(), &request));
    return sample_finding_lines(report, id_of);
}

static void assert_same_in(struct strs (*form)(struct memory_files), size_t one_in)
{
    struct buf differences = {.arena = test_arena()};
    uint64_t seed = 8;
    size_t compared = 0;
    VEC_EACH (sample, samples) {
        if (test_random(&seed, one_in) || !all_can_travel(sample->files))
            continue;
        sample_compare(&differences, sample, form(sample->files));
        compared++;
    }
    assert_true(compared > 0);
    assert_str(buf_str(&differences), "");
}

TEST(a_folder_gives_the_same_findings)
{
    assert_same_in(in_folder, 1);
}

TEST(a_zip_gives_the_same_findings)
{
    assert_same_in(in_zip, 1);
}

TEST(a_tar_gives_the_same_findings)
{
    assert_same_in(in_tar, 1);
}

TEST(a_commit_gives_the_same_findings)
{
    assert_same_in(in_commit, FIXTURES_PER_COMMIT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_folder_gives_the_same_findings),
        cmocka_unit_test(a_zip_gives_the_same_findings),
        cmocka_unit_test(a_tar_gives_the_same_findings),
        cmocka_unit_test(a_commit_gives_the_same_findings),
    };
    signatures = signatures_load(test_arena());
    samples = samples_load(id_of);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
