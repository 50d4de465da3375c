/* What a Dockerfile's instructions come to, stage by stage. */
#ifndef REPOGUARD_SURFACES_CONTAINERS_IMAGE_STEPS_H
#define REPOGUARD_SURFACES_CONTAINERS_IMAGE_STEPS_H

#include "surfaces/match.h"

/* The value is a root of dockerfile_parse. `order` is the `build` that asks for it, or NULL. */
void image_read_steps(const struct match *match, const struct match *order);

#endif
