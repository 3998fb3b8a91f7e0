/* What the game draws. */
#ifndef RIG_GAME_FRAME_H
#define RIG_GAME_FRAME_H

#include "game/options.h"

enum shader {
    TERRAIN,
    WATER,
    SKY,
    SHADOW,
    SHADER_COUNT,
};

#define COMPUTE_LABEL "particles"

const char *shader_label(enum shader shader);

/* Each shader has its own, so that the ledger keeps its draws apart. The drivers' own draws, for
 * clears and copies, have three. */
int shader_vertices(enum shader shader);

/* In the current context. */
void frame_prepare(const struct options *options);

/* All but the swap. */
void frame_draw(const struct options *options);

#endif
