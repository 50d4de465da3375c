/* repoguard's own failure, as opposed to a problem with what it scans. */
#ifndef REPOGUARD_BASE_FATAL_H
#define REPOGUARD_BASE_FATAL_H

/* Prints a message that holds none of the sender's text, runs the cleanups, and exits with status
 * 2. In the worker, the parent turns that exit into a blocking gap. */
_Noreturn void fatal(const char *message);

/* For a command in which 2 would pass for the status of the program that it wraps. */
void fatal_set_status(int status);

/* What has to be done even if the code in hand never returns. The newest runs first. */
struct fatal_cleanup {
    void (*run)(void *payload);
    void *payload;
    struct fatal_cleanup *older;
};

/* The cleanup is borrowed until it is popped, which does not run it. */
void fatal_push(struct fatal_cleanup *cleanup);
void fatal_pop(void);

/* For a forked process, to which its parent's status and cleanups do not belong. */
void fatal_reset(void);

#endif
