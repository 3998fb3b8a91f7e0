#include "sampling/profile.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "cli.h"
#include "records/json.h"

enum {
    HAS_PLACE = FIPS_MAX_FUNCTIONS,
    NAME_COLUMNS = 120 /* a C++ template's can have thousands */
};

static struct fips_text *begin_record(struct profile *profile, const char *type)
{
    fips_text_format(&profile->records, "{\"type\":\"%s\",\"stream\":%" PRIu64, type,
                     profile->stream);
    return &profile->records;
}

/* 0 past the cap. A function's record comes again once its place is known. */
static uint32_t function_id(struct profile *profile, const struct code_function *function)
{
    uintptr_t known = fips_map_get(&profile->function_ids, (uintptr_t)function);
    uint32_t id = known % HAS_PLACE;
    if (id ? known & HAS_PLACE || !function->place
           : profile->last_function + 1 == FIPS_MAX_FUNCTIONS)
        return id;
    id = id ? id : ++profile->last_function;
    must_succeed(fips_map_put(&profile->function_ids, (uintptr_t)function,
                              id | (function->place ? HAS_PLACE : 0)));
    struct fips_text name = {0}, *out = begin_record(profile, "function");
    fips_text_abridged(&name, function->name, NAME_COLUMNS);
    fips_write_integer(out, "id", id);
    fips_write_string(out, "name", fips_text_string(&name));
    fips_write_string(out, "module", function->file ? code_file_name(function->file) : "");
    fips_write_string(out, "place", function->place ? function->place : "");
    fips_write_word(out, "owner", fips_code_owner_words[function->owner]);
    fips_write_flag(out, "is_unnamed", function->file && !function->symbol);
    fips_text_add(out, "}\n");
    fips_text_free(&name);
    return id;
}

/* 0 past the cap. The last stacks are kept for functions without their callers. */
static uint32_t stack_id(struct profile *profile, uint32_t caller, uint32_t function)
{
    uint64_t key = (uint64_t)caller << 32 | function;
    uint32_t id = (uint32_t)fips_map_get(&profile->stack_ids, key);
    if (id || profile->last_stack + 1 >= FIPS_MAX_STACKS - (caller ? FIPS_MAX_FUNCTIONS : 0))
        return id;
    must_succeed(fips_map_put(&profile->stack_ids, key, id = ++profile->last_stack));
    fips_text_format(&profile->new_stacks, "%s%" PRIu32 ",%" PRIu32,
                     profile->new_stacks.length ? "," : "", caller, function);
    return id;
}

/* Without what lies outside main, or outside a thread's own function: that is alike in all
 * programs, and begins with _start, which a stripped one does not name. */
static size_t count_inner_functions(struct code_function *const *functions, size_t count)
{
    if (count > 2 && strcmp(functions[count - 2]->name, "__libc_start_main") == 0)
        count--;
    while (count > 1 && functions[count - 1]->owner == FIPS_CODE_RUNTIME)
        count--;
    return count;
}

void profile_add(struct profile *profile, struct sample sample,
                 struct code_function *const *functions, size_t count)
{
    sample.stack = 0;
    for (size_t i = count_inner_functions(functions, count); i-- > 0;) {
        uint32_t function = function_id(profile, functions[i]),
                 stack = stack_id(profile, sample.stack, function);
        sample.stack = stack ? stack : stack_id(profile, 0, function);
    }
    if (profile->count == profile->capacity)
        profile->samples = must(realloc(
            profile->samples, (profile->capacity = 2 * profile->count + 64) * sizeof sample));
    profile->samples[profile->count++] = sample;
}

static int compare_samples(const void *left, const void *right)
{
    const struct sample *a = left, *b = right;
    return a->tid != b->tid ? (a->tid > b->tid) - (a->tid < b->tid)
                            : (a->at_ns < b->at_ns) - (a->at_ns > b->at_ns);
}

static void write_samples(struct profile *profile, bool is_waiting, uint64_t until_ns)
{
    struct fips_text *out = &profile->records;
    const struct sample *last = NULL;
    uint64_t at_ns = until_ns;
    for (size_t i = 0; i < profile->count; i++) {
        const struct sample *sample = &profile->samples[i];
        if (sample->is_waiting != is_waiting)
            continue;
        if (!last)
            fips_write_key(out, is_waiting ? "waiting" : "running");
        if (!last || last->tid != sample->tid) {
            fips_text_format(out, "%s[%" PRIu32, last ? "]," : "[", sample->tid);
            at_ns = until_ns;
        }
        uint64_t gap_us = fips_minus_or_zero(at_ns, sample->at_ns) / FIPS_US;
        fips_text_format(out, ",%" PRIu64 ",%" PRIu32, gap_us, sample->stack);
        at_ns -= gap_us * FIPS_US;
        last = sample;
    }
    fips_text_add(out, last ? "]]" : "");
}

bool profile_close_batch(struct profile *profile, uint64_t period_ns, uint64_t until_ns)
{
    bool has_any = profile->count || profile->lost;
    struct fips_text *out = begin_record(profile, "samples");
    fips_write_integer(out, "until_ns", until_ns);
    fips_write_integer(out, "period_ns", period_ns);
    fips_write_integer(out, "lost", profile->lost);
    if (profile->new_stacks.length)
        fips_text_format(out, ",\"first_stack\":%" PRIu32 ",\"stacks\":[%s]",
                         profile->written_stack + 1, profile->new_stacks.bytes);
    if (profile->count)
        qsort(profile->samples, profile->count, sizeof *profile->samples, compare_samples);
    write_samples(profile, false, until_ns);
    write_samples(profile, true, until_ns);
    fips_text_add(out, "}\n");
    fips_text_clear(&profile->new_stacks);
    profile->written_stack = profile->last_stack;
    profile->count = profile->lost = 0;
    return has_any;
}

void profile_free(struct profile *profile)
{
    fips_map_clear(&profile->function_ids, NULL);
    fips_map_clear(&profile->stack_ids, NULL);
    fips_text_free(&profile->records);
    fips_text_free(&profile->new_stacks);
    free(profile->samples);
}
