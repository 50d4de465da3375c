/* Writing a configuration file again with the same meaning, in a layout that a seed picks. A text
 * that is damaged, or that consumers read in several ways, comes back as it is. */
#ifndef REPOGUARD_TESTS_REFORMAT_H
#define REPOGUARD_TESTS_REFORMAT_H

#include "base/str.h"

/* Minified, indented or commented, with or without needless escapes. */
struct str reformat_json(uint64_t *seed, struct str text);
/* Indentation, width, comments, flow or block style, and quotes. */
struct str reformat_yaml(uint64_t *seed, struct str text);
/* Spacing, comments, quotes, and headers, dotted keys or inline tables. */
struct str reformat_toml(uint64_t *seed, struct str text);
/* Spacing, comments, quotes, continued lines, letter case and repeated headers. */
struct str reformat_git_config(uint64_t *seed, struct str text);

#endif
