/* The outputs that a trial compares, and what else its comparison can lack. A set of them is a word
 * with a bit for each. */
#pragma once

#include "base/text.h"

/* Each has a word for captures and scripts, and a phrase for people. */
#define FIPS_COLOUR_OUTPUT(X, index) X(COLOUR##index, "colour" #index, "colour buffer " #index)
/* clang-format off */
#define FIPS_OUTPUT_NAMES(X) \
    FIPS_COLOUR_OUTPUT(X, 0) FIPS_COLOUR_OUTPUT(X, 1) FIPS_COLOUR_OUTPUT(X, 2) \
    FIPS_COLOUR_OUTPUT(X, 3) FIPS_COLOUR_OUTPUT(X, 4) FIPS_COLOUR_OUTPUT(X, 5) \
    FIPS_COLOUR_OUTPUT(X, 6) FIPS_COLOUR_OUTPUT(X, 7) \
    X(DEPTH, "depth", "depth") \
    X(STENCIL, "stencil", "stencil") \
    X(STORAGE, "storage_buffers", "storage buffers") \
    X(ATOMICS, "atomic_counters", "atomic counters") \
    X(IMAGES, "images", "images") \
    X(RACES, "races", "what it stores, which varies from run to run even without the edit") \
    X(QUERY, "query", "the result of its occlusion query") \
    X(DRAWS, "draws", "some of its calls") \
    X(INTERLEAVING, "interleaving", "how its draws combine with the others between them") \
    X(INTEGERS, "integer_colours", "integer colour buffers") /* only in release 2's captures */ \
    X(OTHER, "other", "other outputs") /* a later release's word */ \
    X(ALL, "all", "any of its outputs")
/* clang-format on */

enum fips_output {
#define X(id, word, phrase) FIPS_OUTPUT_##id,
    FIPS_OUTPUT_NAMES(X)
#undef X
    FIPS_OUTPUTS = FIPS_OUTPUT_STENCIL + 1 /* those of a framebuffer */
};

extern const char *const fips_output_words[]; /* NULL last */

/* Appends a JSON list of their words. */
void fips_outputs_json(struct fips_text *json, uint64_t outputs);

/* Appends "colour buffer 0, depth and stencil". */
void fips_outputs_describe(struct fips_text *text, uint64_t outputs);
