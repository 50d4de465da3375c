/* Environment variables that make programs load code, or talk to another server. */
#ifndef REPOGUARD_SURFACES_COMMON_ENV_H
#define REPOGUARD_SURFACES_COMMON_ENV_H

#include "surfaces/match.h"

/* Adds what an environment variable makes programs load, such as NODE_OPTIONS, to what a handoff
 * runs. False if the variable loads nothing. */
bool env_launch_variable(const struct match *match, struct handoff *handoff, struct str name,
                         struct str value);

/* The same for each variable of the dotenv file at a path. */
void env_launch_file(const struct match *match, struct handoff *handoff, struct str path);

/* A map of them, of which those that [variable] stanzas name count. */
shape shape_env;

/* One variable, named by its key. */
shape shape_variable;

/* One variable, as the text NAME=VALUE. */
shape shape_assignment;

/* The path of a dotenv file that the project ships. */
shape shape_env_file;

#endif
