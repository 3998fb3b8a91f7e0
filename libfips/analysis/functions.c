#include "analysis/functions.h"

#include <string.h>

#include "analysis/hitches.h"

enum {
    MOST_CANDIDATES = 256,
    LEAST_SAMPLES = 2 /* any function may get one by chance */
};

/* A caller is named in place of its callees if none of them has this much of its growth. */
static const double leading_share = 0.7;

const char *fips_function_name(const struct fips_catalog *catalog, uint32_t function)
{
    uint32_t name = catalog->functions[function].name;
    return name ? fips_catalog_string(catalog, name) : "(unknown code)";
}

void fips_function_title(const struct fips_catalog *catalog, uint32_t id, struct fips_text *text,
                         size_t columns)
{
    const struct fips_function *function = &catalog->functions[id];
    const char *where = fips_catalog_string(catalog, function->place        ? function->place
                                                     : function->is_unnamed ? 0
                                                                            : function->module);
    size_t where_columns = *where ? FIPS_MIN(strlen(where) + strlen(" ()"), columns / 2) : 0;
    size_t used =
        fips_text_abridged(text, fips_function_name(catalog, id), columns - where_columns);
    if (!*where)
        return;
    fips_text_add(text, " (");
    fips_text_abridged(text, where, columns - used - strlen(" ()"));
    fips_text_add(text, ")");
}

static bool is_programs(const struct fips_catalog *catalog, const struct fips_stack *stack)
{
    return stack->owner == FIPS_CODE_PROGRAM &&
           catalog->functions[stack->function].owner == FIPS_CODE_PROGRAM;
}

uint32_t fips_stack_culprit(const struct fips_catalog *catalog, uint32_t stack)
{
    while (stack && !is_programs(catalog, &catalog->stacks[stack]))
        stack = catalog->stacks[stack].caller;
    return catalog->stacks[stack].function;
}

/* The program's functions in a hitch's samples. */
struct candidates {
    size_t count;
    struct candidate {
        uint32_t function, depth, samples;
        const struct fips_cpu_cell *last; /* so that recursion counts once */
        double ns;
        uint64_t heaviest_ns; /* of its stacks. `depth` is its depth in that one. */
    } all[MOST_CANDIDATES];
};

/* A positive `weight` is for the hitch itself, whose samples add candidates. */
static void add_samples(struct candidates *candidates, const struct fips_catalog *catalog,
                        const struct fips_frame *frame, uint32_t thread, double weight)
{
    for (size_t i = 0; i < frame->cpu_cell_count; i++) {
        const struct fips_cpu_cell *cell = &frame->cpu_cells[i];
        if (cell->kind != FIPS_CPU_SAMPLE || cell->thread != thread)
            continue;
        for (uint32_t id = cell->id; id; id = catalog->stacks[id].caller) {
            const struct fips_stack *stack = &catalog->stacks[id];
            struct candidate *it = candidates->all, *end = it + candidates->count;
            while (it < end && it->function != stack->function)
                it++;
            if (it == end && weight > 0 && candidates->count < MOST_CANDIDATES &&
                is_programs(catalog, stack))
                candidates->all[candidates->count++] = (struct candidate){stack->function};
            else if (it == end || it->last == cell)
                continue;
            it->last = cell;
            it->ns += weight * (double)cell->ns;
            it->samples += weight > 0;
            if (weight > 0 && cell->ns > it->heaviest_ns) {
                it->heaviest_ns = cell->ns;
                it->depth = stack->depth;
            }
        }
    }
}

/* `module` is a string, or NULL for any. With one, only functions that have a symbol count. */
static const struct candidate *innermost(const struct candidates *candidates,
                                         const struct fips_catalog *catalog, double least_ns,
                                         const char *module)
{
    const struct candidate *found = NULL;
    for (const struct candidate *it = candidates->all; it < candidates->all + candidates->count;
         it++) {
        const struct fips_function *function = &catalog->functions[it->function];
        if (it->ns >= least_ns && it->samples >= LEAST_SAMPLES &&
            (!found || it->depth > found->depth) &&
            (!module || (!function->is_unnamed &&
                         strcmp(fips_catalog_string(catalog, function->module), module) == 0)))
            found = it;
    }
    return found;
}

uint32_t fips_grown_function(const struct fips_catalog *catalog,
                             const struct fips_frame_queue *queue, uint32_t thread,
                             double growth_ns)
{
    const struct fips_frame *frame = fips_frame_queue_at(queue, 0), *usual[FIPS_NEIGHBOURS] = {0};
    struct candidates candidates;
    candidates.count = 0;
    add_samples(&candidates, catalog, frame, thread, 1);
    size_t count = 0;
    for (size_t i = 1; i < FIPS_MIN(queue->count, 1 + FIPS_NEIGHBOURS); i++) {
        usual[count] = fips_frame_queue_at(queue, i);
        count += usual[count]->end != FIPS_END_EXIT &&
                 (double)fips_frame_bare_ns(usual[count]) <
                     (double)fips_frame_bare_ns(frame) - growth_ns / 2;
    }
    for (size_t i = 0; i < count; i++)
        add_samples(&candidates, catalog, usual[i], thread, -1 / (double)count);
    double most_ns = 0;
    for (size_t i = 0; i < candidates.count; i++)
        most_ns = FIPS_MAX(most_ns, candidates.all[i].ns);
    double least_ns = FIPS_MAX(leading_share * most_ns, growth_ns / 2);
    const struct candidate *found = innermost(&candidates, catalog, least_ns, NULL);
    if (!found)
        return 0;
    /* The entry point of a stripped library, such as lua_gc, says more than its file name. */
    const struct fips_function *function = &catalog->functions[found->function];
    const struct candidate *entry = function->is_unnamed
                                        ? innermost(&candidates, catalog, least_ns,
                                                    fips_catalog_string(catalog, function->module))
                                        : NULL;
    return (entry && entry->depth + 1 == found->depth ? entry : found)->function;
}

/* A majority vote. */
uint32_t fips_waiting_function(const struct fips_catalog *catalog, const struct fips_frame *frame)
{
    uint32_t found = 0, lead = 0;
    for (size_t i = 0; i < frame->cpu_cell_count; i++) {
        const struct fips_cpu_cell *cell = &frame->cpu_cells[i];
        if (cell->kind != FIPS_CPU_WAIT || cell->thread != frame->thread)
            continue;
        uint32_t function = fips_stack_culprit(catalog, cell->id);
        found = lead ? found : function;
        lead = function == found ? lead + 1 : lead - 1;
    }
    return lead ? found : 0;
}
