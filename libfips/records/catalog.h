/* The rows of one process, and the names (shaders, groups, passes, calls) that they refer to. Ids
 * count from 1; 0 means none. */
#pragma once

#include <stdint.h>

#include "records/cpu.h"
#include "records/experiments.h"
#include "records/objects.h"
#include "records/threads.h"
#include "records/trace.h"
#include "records/vocabulary.h"

enum {
    FIPS_MAX_SHADERS = 16000,
    FIPS_MAX_GROUPS = 4096,
    FIPS_MAX_GROUP_DEPTH = 64,
    FIPS_MAX_PASSES = 4096,
    FIPS_MAX_CALLS = 32768, /* and modules, GL functions and resources */
    FIPS_MAX_DRAWS = 8192,
    FIPS_MAX_NAMES = 65536,
    /* Past this many rows, new ones keep only their op and shader, so that every shader has one. */
    FIPS_MAX_DETAILED_ROWS = 16384,
    FIPS_MAX_ROWS = 32768,
    FIPS_MAX_POOLS = FIPS_OP_COUNT + FIPS_MAX_NAMES,
    FIPS_MAX_LABEL_BYTES = 255,
    FIPS_MAX_STRING_BYTES = 4 << 20,
};

struct fips_name {
    uint32_t kind;   /* enum fips_name_kind */
    uint32_t number; /* the GL name */
    uint32_t hash;
    uint32_t label, detail; /* strings */
    uint32_t parent;
    uint32_t sources;              /* string: "stage:hash" for each shader, separated by spaces */
    uint32_t label_is_from_source; /* by `#define SHADER_NAME`, which variants share */
    uint32_t uniforms;    /* string: "type name;" for each, of a program that came with no source */
    uint32_t ruled_out;   /* the roles that some draw of a shader has not had; or see trace.h */
    uint32_t description; /* string: what fips calls a shader that has no label from GL */
};

/* One combination of an op and a value for each key. A row with a `base` is no work of its own: it
 * is the part of that row which has its splitting key (a call stack), known only in timed frames.
 */
struct fips_row {
    uint64_t first_frame;
    uint32_t op, base;
    union {
        uint32_t keys[FIPS_KEY_COUNT]; /* by enum fips_by */
        struct {
#define X(id, word, field, traits) uint32_t field;
            FIPS_KEYS(X)
#undef X
        };
    };
};

/* Identifies a row by its op and keys. Two of a process's rows share a value in fewer than one run
 * in 10^10. It runs whenever a program is bound, so it costs one multiplication a key. */
static inline uint64_t fips_row_hash(const struct fips_row *row)
{
    uint64_t hash = row->op;
#define X(id, word, field, traits) hash = hash * UINT64_C(0xd1342543de82ef95) + row->field;
    FIPS_KEYS(X)
#undef X
    return hash;
}

/* A pool is the rows of one op and shader. Their calls are taken to cost alike, until a row has
 * been timed itself. */
static inline uint32_t fips_pool_of(const struct fips_row *row)
{
    return row->shader ? FIPS_OP_COUNT + row->shader : row->op;
}

static inline bool fips_row_is_gpu_work(const struct fips_row *row)
{
    return !row->base && fips_op_traits[row->op] & FIPS_ON_GPU;
}

/* A GL call that has not returned, as the launcher last saw it. */
struct fips_hang {
    uint64_t frame, seconds; /* there is none if `seconds` is 0 */
    uint32_t call;           /* a string */
    uint32_t row;            /* of its context's latest GPU work; may be 0 */
};

struct fips_catalog {
    uint32_t last_name, last_row, last_thread, string_bytes;
    uint32_t pid, command, renderer;
    bool is_slice;    /* --start or --end leaves frames out */
    bool was_stopped; /* so does a pause after some recorded frames */
    bool is_threaded; /* the driver only queues calls, for a thread of its own */
    /* Release 1 kept no accounts. Those that the reader guesses serve only to explain hitches. */
    bool has_guessed_accounts;
    double target_fps; /* 0 unless --target gives it */
    enum fips_sampling sampling;
    uint32_t last_function, last_stack;
    uint64_t samples, lost_samples;
    struct fips_thread_name threads[FIPS_MAX_THREADS];
    struct fips_name names[FIPS_MAX_NAMES];
    struct fips_row rows[FIPS_MAX_ROWS];
    struct fips_function functions[FIPS_MAX_FUNCTIONS];
    struct fips_stack stacks[FIPS_MAX_STACKS];
    struct fips_results results; /* of experiments on those names */
    struct fips_objects objects;
    struct fips_hang hang;
    struct fips_traces traces;
    char strings[FIPS_MAX_STRING_BYTES];
};

/* Keeps up to `limit` bytes of `string`. Returns 0, the empty string, when there is no room. */
uint32_t fips_catalog_add_string(struct fips_catalog *catalog, const char *string, size_t limit);

static inline const char *fips_catalog_string(const struct fips_catalog *catalog, uint32_t string)
{
    return catalog->strings + string;
}

/* The words that people know a shader by; "" if there are none. */
static inline const char *fips_shader_words(const struct fips_catalog *catalog,
                                            const struct fips_name *name)
{
    return fips_catalog_string(catalog, name->description ? name->description : name->label);
}

/* Of those words, without the role that a description gives after a comma. */
size_t fips_shader_brief_length(const struct fips_catalog *catalog, const struct fips_name *name);

/* The same for all rows of one op and shader. A shader is known by the label that the program gave
 * it, else by its sources, and only failing both by its GL name: a new context or a relink does not
 * make another. */
uint64_t fips_shader_identity(const struct fips_catalog *catalog, const struct fips_row *row);

/* Whether any row has that key. */
bool fips_catalog_has_key(const struct fips_catalog *catalog, enum fips_by by);

/* Whether a row from outside this process refers only to what exists. */
bool fips_row_is_sound(const struct fips_catalog *catalog, const struct fips_row *row);

static inline bool fips_name_is_sound(const struct fips_name *name, uint32_t id)
{
    return name->kind < FIPS_NAME_KIND_COUNT && name->parent < id &&
           ((name->kind != FIPS_NAME_CALL && name->kind != FIPS_NAME_DRAW) || name->number < id) &&
           (name->label | name->detail | name->sources | name->description) < FIPS_MAX_STRING_BYTES;
}

static inline enum fips_pass_kind fips_pass_kind_of(const struct fips_name *pass)
{
    return (enum fips_pass_kind)(pass->hash % FIPS_PASS_KINDS);
}

/* The row's pass if that is a framebuffer, else 0. */
static inline uint32_t fips_row_framebuffer(const struct fips_catalog *catalog,
                                            const struct fips_row *row)
{
    return fips_pass_kind_of(&catalog->names[row->pass]) ? 0 : row->pass;
}

bool fips_row_is_dispatch(const struct fips_catalog *catalog, const struct fips_row *row);

/* Of the row's framebuffer. 0 if unknown. */
double fips_row_pixels(const struct fips_catalog *catalog, const struct fips_row *row);

/* The id of the latest thread with that tid, or 0. */
uint32_t fips_catalog_find_thread(const struct fips_catalog *catalog, uint32_t tid);
