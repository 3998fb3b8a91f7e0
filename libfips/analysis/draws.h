/* What the name of a drawn object (--by draw) says, and how it is shown. */
#pragma once

#include "base/text.h"
#include "records/catalog.h"

#define FIPS_DRAW_KINDS(X)                                                                         \
    X(OTHER, "other", "Other draws") /* those of a shader and pass that have no row */             \
    X(SINGLE, "single", "Draw")                                                                    \
    X(MULTI, "multi", "Multi-draw")                                                                \
    X(INDIRECT, "indirect", "Indirect draw")                                                       \
    X(FEEDBACK, "feedback", "Feedback draw")                                                       \
    X(LIST, "list", "Display list")                                                                \
    X(IMMEDIATE, "immediate", "Immediate draw")                                                    \
    X(DISPATCH, "dispatch", "Dispatch")                                                            \
    X(EXTENSION, "extension", "Extension draw")

enum fips_draw_kind {
#define X(id, ...) FIPS_DRAW_##id,
    FIPS_DRAW_KINDS(X)
#undef X
    FIPS_DRAW_KIND_COUNT
};

/* What tells the draws of one shader and pass apart, coarsest first. */
enum fips_draw_trait {
    FIPS_DRAW_SOURCE,
    FIPS_DRAW_TEXTURES,
    FIPS_DRAW_VERTICES,
    FIPS_DRAW_INSTANCES,
    FIPS_DRAW_RANGE,
    FIPS_DRAW_TRAIT_COUNT
};

/* The numbers are per call, and -1 where the call does not give them or they vary. */
struct fips_draw {
    enum fips_draw_kind kind;
    unsigned varying; /* a bit for each trait that changes from frame to frame, and is ignored */
    int64_t vertices, instances;
    int64_t first; /* vertex or index */
};

extern const char *const fips_draw_kind_words[];

/* To and from a name's `detail`. Text that makes no sense reads as other draws. */
void fips_draw_write(const struct fips_draw *draw, struct fips_text *detail);
struct fips_draw fips_draw_read(const struct fips_catalog *catalog, const struct fips_name *name);

/* "Draw 3fa2c1: 2304 vertices x 4". */
void fips_draw_title(const struct fips_catalog *catalog, const struct fips_name *name,
                     struct fips_text *title);

/* Its vertex array's or buffer's label, else its shader's, else "". */
const char *fips_draw_label(const struct fips_catalog *catalog, const struct fips_name *name);

/* "vertices, offsets", or nothing. */
void fips_draw_list_varying(const struct fips_draw *draw, struct fips_text *text);
