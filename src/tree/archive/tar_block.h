/* The blocks of a tar. */
#ifndef REPOGUARD_TREE_ARCHIVE_TAR_BLOCK_H
#define REPOGUARD_TREE_ARCHIVE_TAR_BLOCK_H

#include "base/str.h"

enum {
    TAR_BLOCK_BYTES = 512
};

bool tar_is_header(struct str block);

#endif
