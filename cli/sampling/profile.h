/* One process's samples, as records for its stream (docs/reference/capture-format.md). Only names
 * and numbers get here: the bytes of a stack may hold secrets. */
#pragma once

#include "base/text.h"
#include "sampling/code.h"

/* Valid when zeroed, but for `stream`. */
struct profile {
    uint64_t stream;
    struct fips_map function_ids; /* struct code_function -> id, and whether its place is written */
    struct fips_map stack_ids;    /* caller and function -> id */
    uint32_t last_function, last_stack, written_stack;
    struct fips_text records, new_stacks;
    struct sample {
        uint64_t at_ns;
        uint32_t tid, stack;
        bool is_waiting;
    } * samples;
    size_t count, capacity;
    uint64_t lost;
};

/* `functions` are innermost first. The sample's stack is set here. */
void profile_add(struct profile *profile, struct sample sample,
                 struct code_function *const *functions, size_t count);

/* Adds the record of all samples so far to `records`. False if it has none, and only tells the
 * time. */
bool profile_close_batch(struct profile *profile, uint64_t period_ns, uint64_t until_ns);

void profile_free(struct profile *profile);
