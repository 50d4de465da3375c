/* Giving up the rights that reading a target does not need. docs/security.md says what is left. */
#ifndef REPOGUARD_BASE_CONFINE_H
#define REPOGUARD_BASE_CONFINE_H

#include <stdbool.h>
#include <stddef.h>

/* What a confined process keeps. Negative descriptors are passed over. */
struct grants {
    const int *readable; /* open files, and open folders with all that is below them */
    size_t readable_count;
    const int *writable; /* an open folder in which to make new files, or NULL */
};

/* Confines the calling process for good, as far as the system can. False if it lacks Landlock or
 * seccomp. Any other failure is fatal. */
bool confine_process(const struct grants *grants);

/* Its two layers, which need no-new-privs. Each is false if the system lacks it. */
bool confine_files(const struct grants *grants);
bool confine_system_calls(bool may_write);

#endif
