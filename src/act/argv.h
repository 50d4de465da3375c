/* Words as exec takes them. */
#ifndef REPOGUARD_ACT_ARGV_H
#define REPOGUARD_ACT_ARGV_H

#include "base/str.h"

char *const *argv_of(struct arena *arena, struct strs words);

#endif
