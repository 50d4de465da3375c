#include "base/fatal.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    USUAL_STATUS = 2,
    RESERVE_BYTES = 96 * 1024
};

static int exit_status = USUAL_STATUS;
static struct fatal_cleanup *newest;
/* Given back for the cleanups, which may run because there is no memory left. */
static void *reserve;

void fatal(const char *message)
{
    fprintf(stderr, "repoguard: %s\n", message);
    free(reserve);
    reserve = NULL;
    /* Popped first, because a cleanup may itself end up here. */
    while (newest) {
        const struct fatal_cleanup *cleanup = newest;
        fatal_pop();
        cleanup->run(cleanup->payload);
    }
    exit(exit_status);
}

void fatal_set_status(int status)
{
    exit_status = status;
}

void fatal_push(struct fatal_cleanup *cleanup)
{
    if (!reserve)
        reserve = malloc(RESERVE_BYTES);
    cleanup->older = newest;
    newest = cleanup;
}

void fatal_pop(void)
{
    newest = newest->older;
}

void fatal_reset(void)
{
    exit_status = USUAL_STATUS;
    newest = NULL;
}
