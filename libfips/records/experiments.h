/* What experiments have found (docs/internals/experiments.md). It lies in the catalog, so it holds
 * no pointers, and has one layout in 32- and 64-bit processes. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "records/outputs.h"

/* Why a draw is not repeated. Each has a word for captures and scripts, and a reason for people. */
#define FIPS_REFUSALS(X)                                                                           \
    X(STORAGE, "storage_buffers", "fips could not copy what its shader stores to")                 \
    X(IMAGES, "images", "fips could not copy one of its shader's images")                          \
    X(ATOMICS, "atomic_counters", "fips could not copy its shader's atomic counters")              \
    X(FEEDBACK, "transform_feedback", "it draws under transform feedback")                         \
    X(LIST, "display_list", "it draws in a display list")                                          \
    X(DISPATCH, "dispatch", "it is a compute shader") /* only in older captures */                 \
    X(CALL, "call", "it draws with glBegin or another call that fips cannot repeat")               \
    X(QUERY, "query", "a repeat would count in the program's query")                               \
    X(RENDER_MODE, "render_mode", "it draws in selection or feedback mode")                        \
    X(OLD_CONTEXT, "old_context", "its context is older than GL 3.0 or GLES 3.0")                  \
    X(TARGET, "target", "its framebuffer cannot be copied")                                        \
    X(DELETED, "deleted", "it uses an object that is deleted, or a program that no longer links")  \
    X(DRIVER, "driver", "the driver refused a call")                                               \
    X(TIME, "time", "repeating all its calls would hold up a frame for too long")                  \
    X(NO_COPY, "no_copy", "its program cannot be copied, as with subroutines or doubles")          \
    X(BINARY, "binary",                                                                            \
      "it was loaded without its source, as from the program's shader cache; empty that cache "    \
      "and run again")                                                                             \
    X(MEMORY, "memory", "copying what it writes would take more than 256 MiB")                     \
    X(RUNAWAY, "runaway", "a loop of the edit runs away, so fips stopped it")                      \
    X(EDIT, "edit", "the edited shader cannot take the original's place")                          \
    X(STAGE_PROGRAMS, "stage_programs", "glUseShaderProgramEXT's bindings cannot be put back")     \
    X(GONE, "gone", "it is no longer used")                                                        \
    X(OTHER_FRAMES, "other_frames",                                                                \
      "it usually has more calls than in the frames that were measured")                           \
    X(SAME_TEXTURES, "same_textures",                                                              \
      "its textures are empty, have one texel, or cannot be replaced")

enum fips_refusal {
    FIPS_NOT_REFUSED,
#define X(id, ...) FIPS_REFUSED_##id,
    FIPS_REFUSALS(X)
#undef X
    FIPS_REFUSAL_COUNT
};

extern const char *const fips_refusal_words[]; /* "" first, and NULL last */
extern const char *const fips_refusal_reasons[];

/* One line of a report: a shader, or a drawn object. */
struct fips_subject {
    uint32_t by;   /* enum fips_by */
    uint32_t name; /* in the catalog */
};

/* How a draw is repeated. */
#define FIPS_VARIANTS(X)                                                                           \
    X(AS_IS, as_is)                                                                                \
    X(SCISSORED, scissored)           /* to one pixel, which leaves its vertex work */             \
    X(SMALL_TEXTURES, small_textures) /* of one texel, in the fragment stage */                    \
    X(FLAT, flat)                     /* with a fragment shader that writes a constant */          \
    X(FLAT_SCISSORED, flat_scissored)

enum fips_variant {
#define X(id, word) FIPS_VARIANT_##id,
    FIPS_VARIANTS(X)
#undef X
    FIPS_VARIANT_EDITED, /* with a trial's stage */
    FIPS_WHY_VARIANTS = FIPS_VARIANT_EDITED
};

/* What GL's state shows of a subject's draws. */
#define FIPS_FACTS(X)                                                                              \
    X(pixels)                                                                                      \
    X(fragments) /* that pass the depth and stencil tests */                                       \
    X(primitives)                                                                                  \
    X(has_triangles)                                                                               \
    X(is_blended)                                                                                  \
    X(samples)                                                                                     \
    X(kept_textures) /* that the fragment stage reads, and that no variant can replace */          \
    X(tiny_textures) /* that are no larger than their replacement */                               \
    X(textures)      /* the most others that one draw reads; the rest is of the largest */         \
    X(texture_width)                                                                               \
    X(texture_height)                                                                              \
    X(lacks_mipmaps)                                                                               \
    X(images) /* that the variant with small textures leaves unbound */                            \
    X(is_compute)

#define FIPS_FIELD(name) uint64_t name;
struct fips_facts {
    FIPS_FACTS(FIPS_FIELD)
};

/* What the driver's compiler says of one stage. Each is 0 where it says nothing. */
#define FIPS_CODE_FACTS(X) X(instructions) X(bytes) X(registers) X(spills) X(cycles) X(simd_width)
struct fips_code_facts {
    FIPS_CODE_FACTS(FIPS_FIELD)
};

static inline bool fips_code_is_known(const struct fips_code_facts *code)
{
    return code->instructions || code->bytes;
}

/* Whether a frame with that many of a row's draws falls short of the row's mean. A scene's frames
 * differ by a few percent through culling alone. */
static inline bool fips_frame_is_short(uint64_t draws, double mean_draws)
{
    return (double)draws < 0.95 * mean_draws;
}

/* How many draws a measurement should have had, whose frame had `draws`. */
static inline uint64_t fips_due_draws(uint64_t draws, double mean_draws)
{
    return fips_frame_is_short(draws, mean_draws)
               ? FIPS_MAX((uint64_t)(mean_draws + 0.5), draws + 1)
               : draws;
}

/* What both kinds of result begin with. */
struct fips_result_head {
    struct fips_subject subject;
    uint64_t number;         /* counts from 1; a later result of that number replaces this one */
    uint64_t frame;          /* in which it was begun */
    uint64_t rounds;         /* of measurements, so far */
    uint64_t draws, repeats; /* in a frame: all, and those that the result rests on */
    uint64_t refusal;        /* enum fips_refusal: the first, if any draw was left out */
};

struct fips_why {
    struct fips_result_head head;
    uint64_t ns[FIPS_WHY_VARIANTS]; /* of the repeats of a frame; 0 where not measured */
    struct fips_facts facts;
    struct fips_code_facts code, vertex_code; /* the first is the fragment or compute stage's */
    uint64_t is_binary;
    uint64_t has_branches; /* in its fragment shader */
    /* In the frame whose pixels and primitives were counted: all draws, and those that count. */
    uint64_t count_draws, count_repeats;
};

struct fips_trial {
    struct fips_result_head head;
    uint64_t file, log; /* strings */
    uint64_t before_ns, after_ns;
    uint64_t margin_ns; /* half the 95% interval of after_ns, given before_ns; 0 if unknown */
    struct fips_code_facts code_before, code_after;
    uint64_t compared_pixels, differing_pixels; /* which include the 32-bit values of buffers */
    uint64_t is_compute;
    uint64_t compare_draws, compare_repeats;  /* as the head's, for the frame that was compared */
    uint64_t differing_outputs, not_compared; /* sets of enum fips_output */
    uint64_t max_is_integer;
    uint64_t max_difference;               /* of a channel: an integer, or else in 255ths */
    uint64_t is_unedited, has_other_edits; /* as in struct fips_edited_stage */
};

/* The driver's performance warnings of one kind, about one row. */
struct fips_warning {
    uint64_t number;       /* counts from 1; a later record of that number replaces this one */
    uint64_t frame, count; /* the first; and how many have come */
    uint64_t op, shader;   /* the op is FIPS_OP_COUNT if no row is known */
    uint64_t text;         /* string: the first */
    uint64_t key;          /* only in the process */
};

enum {
    FIPS_MAX_EXPERIMENT_BYTES = 256 << 20,
    FIPS_MAX_WARNINGS = 64,
    FIPS_MAX_WHYS = 256,
    FIPS_MAX_TRIALS = 256,
    FIPS_MAX_LOG_BYTES = 4096
};

/* Each array is a ring, by number. */
struct fips_results {
    uint64_t last_why, last_trial;
    struct fips_why whys[FIPS_MAX_WHYS];
    struct fips_trial trials[FIPS_MAX_TRIALS];
    uint64_t warning_count; /* these are a plain list */
    struct fips_warning warnings[FIPS_MAX_WARNINGS];
};

/* The members that a capture's record holds as plain numbers. Each list ends with a NULL word. */
struct fips_result_field {
    const char *word;
    uint32_t offset;
};
extern const struct fips_result_field fips_why_fields[], fips_trial_fields[];

void fips_results_put_why(struct fips_results *results, const struct fips_why *why);
void fips_results_put_trial(struct fips_results *results, const struct fips_trial *trial);
