#include "tree/git/library.h"

#include "base/fatal.h"

#include <dlfcn.h>
#include <stdio.h>

/* The whole path, since a search for a bare name can end in the current folder: the sender's. */
#ifdef __APPLE__
#define LIBRARY_PATH LIBGIT2_FOLDER "/libgit2." LIBGIT2_SOVERSION ".dylib"
#else
#define LIBRARY_PATH LIBGIT2_FOLDER "/libgit2.so." LIBGIT2_SOVERSION
#endif

struct libgit2 libgit2;

/* The loader's own words may name only a library that libgit2 needs. */
static void *required(void *found)
{
    if (found)
        return found;
    char message[512];
    snprintf(message, sizeof message, "cannot load libgit2 " LIBGIT2_SOVERSION "; install it (%s)",
             dlerror());
    fatal(message);
}

void libgit2_load(void)
{
    if (libgit2_is_loaded())
        return;
    void *library = required(dlopen(LIBRARY_PATH, RTLD_NOW));
#define FIND(name) libgit2.name = (__typeof__(name) *)required(dlsym(library, #name));
    LIBGIT2_CALLS(FIND)
}

bool libgit2_is_loaded(void)
{
    return libgit2.git_libgit2_init != NULL;
}
