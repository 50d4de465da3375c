/* Which files a confined process can open. */
#include "base/confine.h"

#ifdef __linux__

#include "base/fatal.h"

#include <linux/landlock.h>
#include <stdint.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The kernel may be newer than its headers, so what came after the first ABI is spelled out. */
enum {
    FILES_OF_FIRST_ABI = (LANDLOCK_ACCESS_FS_MAKE_SYM << 1) - 1,
    FILES_REFER = 1 << 13,
    FILES_TRUNCATE = 1 << 14,
    FILES_IOCTL_DEVICE = 1 << 15,
    NETWORK_BIND_TCP = 1 << 0,
    NETWORK_CONNECT_TCP = 1 << 1,
    SCOPE_ABSTRACT_SOCKETS = 1 << 0,
    SCOPE_SIGNALS = 1 << 1,

    READ_RIGHTS = LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR,
    WRITE_RIGHTS = LANDLOCK_ACCESS_FS_WRITE_FILE | LANDLOCK_ACCESS_FS_MAKE_REG |
                   LANDLOCK_ACCESS_FS_MAKE_DIR | LANDLOCK_ACCESS_FS_MAKE_SYM |
                   LANDLOCK_ACCESS_FS_REMOVE_FILE,
};

/* struct landlock_ruleset_attr. An older kernel accepts the later fields while they are zero. */
struct rights {
    uint64_t files, network, scopes;
};

/* Landlock denies only the rights that a ruleset names, and rejects a name that it lacks. */
static struct rights rights_of_abi(long abi)
{
    struct rights rights = {.files = FILES_OF_FIRST_ABI};
    if (abi >= 2)
        rights.files |= FILES_REFER;
    if (abi >= 3)
        rights.files |= FILES_TRUNCATE;
    if (abi >= 4)
        rights.network = NETWORK_BIND_TCP | NETWORK_CONNECT_TCP;
    if (abi >= 5)
        rights.files |= FILES_IOCTL_DEVICE;
    if (abi >= 6)
        rights.scopes = SCOPE_ABSTRACT_SOCKETS | SCOPE_SIGNALS;
    return rights;
}

/* A file needs no rule: it is open already, and Landlock judges only opening. */
static void allow_below(int ruleset, int fd, uint64_t rights)
{
    struct stat status;
    if (fd < 0 || fstat(fd, &status) != 0 || !S_ISDIR(status.st_mode))
        return;
    struct landlock_path_beneath_attr rule = {.allowed_access = rights, .parent_fd = fd};
    if (syscall(SYS_landlock_add_rule, ruleset, LANDLOCK_RULE_PATH_BENEATH, &rule, 0) != 0)
        fatal("Landlock refused a rule");
}

bool confine_files(const struct grants *grants)
{
    long abi = syscall(SYS_landlock_create_ruleset, NULL, 0L, LANDLOCK_CREATE_RULESET_VERSION);
    if (abi < 1)
        return false;
    struct rights denied = rights_of_abi(abi);
    int ruleset = (int)syscall(SYS_landlock_create_ruleset, &denied, sizeof denied, 0);
    if (ruleset < 0)
        fatal("Landlock refused a ruleset");
    for (size_t i = 0; i < grants->readable_count; i++)
        allow_below(ruleset, grants->readable[i], READ_RIGHTS);
    if (grants->writable)
        allow_below(ruleset, *grants->writable, READ_RIGHTS | WRITE_RIGHTS);
    if (syscall(SYS_landlock_restrict_self, ruleset, 0) != 0)
        fatal("Landlock refused to confine the worker");
    close(ruleset);
    return true;
}

#endif
