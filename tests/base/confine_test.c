/* Each attempt is aimed at the test's own scratch folders, or at its own process. */
#include "base/worker.h"
#include "support/scratch.h"
#include "support/testing.h"

#ifdef __linux__

#include <errno.h>
#include <fcntl.h>
#include <seccomp.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <sys/xattr.h>
#include <unistd.h>

/* The folders that the worker is given, and a file in neither. */
static int target, destination;
static const char *outside;

/* Adds the call to the job's answer unless it ends with the errno, or succeeds for 0. */
#define EXPECT(error, call) note_surprise(surprises, #call, (long)(call), (error))

static void note_surprise(struct buf *surprises, const char *call, long returned, int expected)
{
    int error = returned < 0 ? errno : 0;
    if (error != expected)
        buf_format(surprises, "%s gave errno %d; ", call, error);
}

struct trial {
    void (*attempt)(struct buf *surprises);
    bool may_write;
};

static struct str attempt_in_worker(struct arena *arena, void *trial)
{
    struct buf surprises = {.arena = arena};
    ((struct trial *)trial)->attempt(&surprises);
    return buf_str(&surprises);
}

static bool run_trial(struct worker_result *result, struct trial trial)
{
    struct worker_job job = {
        .run = attempt_in_worker,
        .payload = &trial,
        .grants = {&target, 1, trial.may_write ? &destination : NULL},
        .activity = "Testing",
        .seconds = 60,
        .answer_limit = 65536,
    };
    return worker_run(result, test_arena(), &job) && !result->problem.cause;
}

static void assert_no_surprise(struct trial trial)
{
    struct worker_result result;
    assert_true(run_trial(&result, trial));
    if (!result.confined)
        skip();
    assert_str(result.answer, "");
}

static void read_files(struct buf *surprises)
{
    EXPECT(0, openat(target, "folder/file", O_RDONLY));
    EXPECT(0, openat(target, "folder", O_RDONLY | O_DIRECTORY));
    EXPECT(EACCES, open(outside, O_RDONLY));
    EXPECT(EACCES, openat(target, "link", O_RDONLY));
    EXPECT(EACCES, openat(target, "..", O_RDONLY | O_DIRECTORY));
}

TEST(only_the_target_can_be_read)
{
    assert_no_surprise((struct trial){read_files, false});
    assert_no_surprise((struct trial){read_files, true});
}

static void change_metadata(struct buf *surprises)
{
    EXPECT(ENOSYS, truncate(outside, 0));
    EXPECT(ENOSYS, chmod(outside, 0600));
    EXPECT(ENOSYS, chown(outside, getuid(), getgid()));
    EXPECT(ENOSYS, utimensat(AT_FDCWD, outside, NULL, 0));
    EXPECT(ENOSYS, setxattr(outside, "user.test", "", 0, 0));
    EXPECT(ENOSYS, fchmod(target, 0700));
    EXPECT(ENOSYS, futimens(target, NULL));
}

static void change_target(struct buf *surprises)
{
    EXPECT(ENOSYS, openat(target, "folder/file", O_WRONLY));
    EXPECT(ENOSYS, openat(target, "folder/file", O_RDONLY | O_TRUNC));
    EXPECT(ENOSYS, openat(target, "new", O_RDONLY | O_CREAT, 0600));
    EXPECT(ENOSYS, open(outside, O_RDWR));
    EXPECT(ENOSYS, mkdirat(target, "new", 0700));
    EXPECT(ENOSYS, unlinkat(target, "link", 0));
}

TEST(nothing_can_be_changed)
{
    assert_no_surprise((struct trial){change_metadata, false});
    assert_no_surprise((struct trial){change_target, false});
}

static void write_files(struct buf *surprises)
{
    const int new_file = O_WRONLY | O_CREAT | O_EXCL;
    EXPECT(0, mkdirat(destination, "new", 0700));
    int file = openat(destination, "new/file", new_file, 0600);
    EXPECT(0, write(file, "text", 4));
    EXPECT(0, unlinkat(destination, "new/file", 0));
    EXPECT(0, symlinkat(outside, destination, "link"));
    EXPECT(ENOSYS, openat(destination, "link", O_WRONLY));
    EXPECT(ENOSYS, open(outside, O_WRONLY));
    EXPECT(ENOSYS, openat(target, "folder/file", O_RDONLY | O_TRUNC));
    EXPECT(EACCES, openat(destination, "../new", new_file, 0600));
    EXPECT(EACCES, openat(target, "new", new_file, 0600));
    EXPECT(EACCES, mkdirat(target, "new", 0700));
    EXPECT(EACCES, unlinkat(AT_FDCWD, outside, 0));
}

TEST(a_writable_folder_is_all_that_can_be_written)
{
    assert_no_surprise((struct trial){write_files, true});
    assert_no_surprise((struct trial){change_metadata, true});
}

static pid_t fork_and_leave(void)
{
    pid_t child = fork();
    if (child == 0)
        _exit(0);
    return child;
}

static void reach_out(struct buf *surprises)
{
    struct rlimit none = {0, 0};
    EXPECT(ENOSYS, execl("/bin/sh", "sh", "-c", "exit 1", (char *)NULL));
    EXPECT(ENOSYS, fork_and_leave());
    EXPECT(ENOSYS, socket(AF_INET, SOCK_STREAM, 0));
    EXPECT(ENOSYS, socket(AF_UNIX, SOCK_DGRAM, 0));
    EXPECT(ENOSYS, syscall(SYS_io_uring_setup, 1, NULL));
    EXPECT(ENOSYS, ptrace(PTRACE_TRACEME, 0, NULL, NULL));
    EXPECT(ENOSYS, kill(getpid(), 0));
    EXPECT(ENOSYS, syscall(SYS_tgkill, 0, 0, 0));
    EXPECT(ENOSYS, fcntl(STDERR_FILENO, F_SETOWN, getpid()));
    EXPECT(ENOSYS, ioctl(STDERR_FILENO, TIOCSTI, "x"));
    EXPECT(ENOSYS, prctl(PR_SET_PDEATHSIG, 0L, 0L, 0L, 0L));
    EXPECT(ENOSYS, setrlimit(RLIMIT_CORE, &none));
}

TEST(no_program_socket_process_or_terminal_is_in_reach)
{
    assert_no_surprise((struct trial){reach_out, false});
    assert_no_surprise((struct trial){reach_out, true});
}

static bool works_unconfined_without_landlock(void)
{
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    seccomp_rule_add(filter, SCMP_ACT_ERRNO(ENOSYS), SYS_landlock_create_ruleset, 0);
    struct worker_result result;
    return seccomp_load(filter) == 0 && run_trial(&result, (struct trial){change_target, false}) &&
           !result.confined && !result.answer.len;
}

TEST(without_landlock_the_worker_says_so_and_keeps_its_filter)
{
    pid_t child = fork();
    if (child == 0)
        _exit(!works_unconfined_without_landlock());
    int status = -1;
    waitpid(child, &status, 0);
    assert_int_equal(status, 0);
}

static int make_folders(void **state __attribute__((unused)))
{
    const char *folder = scratch_folder();
    outside = scratch_write(folder, "outside", S("text"));
    scratch_write(folder, "target/folder/file", S("text"));
    target = open(scratch_path(folder, "target"), O_RDONLY | O_DIRECTORY);
    destination = open(scratch_folder(), O_RDONLY | O_DIRECTORY);
    return symlinkat(outside, target, "link");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_target_can_be_read),
        cmocka_unit_test(nothing_can_be_changed),
        cmocka_unit_test(a_writable_folder_is_all_that_can_be_written),
        cmocka_unit_test(no_program_socket_process_or_terminal_is_in_reach),
        cmocka_unit_test(without_landlock_the_worker_says_so_and_keeps_its_filter),
    };
    return cmocka_run_group_tests(tests, make_folders, NULL);
}

#else

int main(void)
{
    return 0;
}

#endif
