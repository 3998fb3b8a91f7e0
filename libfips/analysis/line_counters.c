#include "analysis/line_counters.h"

#include <stdlib.h>
#include <string.h>

/* -1 if there is none. */
static int column_named(const struct fips_summary *summary, const char *name)
{
    for (size_t i = 0; name && i < summary->counter_count; i++)
        if (strcmp(summary->counters[i].name, name) == 0)
            return (int)i;
    return -1;
}

static bool is_counter(const struct fips_name *name)
{
    return name->kind == FIPS_NAME_COUNTER && name->number - 1 < FIPS_MAX_HW_COUNTERS;
}

/* Skips the search through all names in a run with no hardware counters, as most are. */
static uint32_t last_name_to_search(const struct fips_source *source)
{
    return source->totals->tallies.count ? source->catalog->last_name : 0;
}

void fips_counter_columns_find(struct fips_summary *summary, const struct fips_source *sources,
                               size_t source_count)
{
    for (const struct fips_source *source = sources; source < sources + source_count; source++) {
        summary->counters_overflowed |= source->totals->tallies.overflowed;
        for (uint32_t id = 1; id <= last_name_to_search(source); id++) {
            const struct fips_name *name = &source->catalog->names[id];
            const char *label = fips_catalog_string(source->catalog, name->label);
            if (is_counter(name) && column_named(summary, label) < 0 &&
                summary->counter_count < FIPS_MAX_HW_COUNTERS)
                summary->counters[summary->counter_count++] = (struct fips_counter_column){
                    .name = label,
                    .unit = fips_catalog_string(source->catalog, name->detail),
                    .averaged = name->hash};
        }
    }
    for (const struct fips_derived *derived = fips_derived_figures; derived->name; derived++)
        if (column_named(summary, derived->inputs[0]) >= 0 &&
            (!derived->inputs[1] || column_named(summary, derived->inputs[1]) >= 0))
            summary->counters[summary->counter_count++] = (struct fips_counter_column){
                .name = derived->name, .unit = derived->unit, .derived = derived};
}

struct fips_counter_slots fips_counter_columns_locate(const struct fips_summary *summary,
                                                      const struct fips_source *source)
{
    struct fips_counter_slots found = {0};
    for (uint32_t id = 1; id <= last_name_to_search(source); id++) {
        const struct fips_name *name = &source->catalog->names[id];
        int column = is_counter(name)
                         ? column_named(summary, fips_catalog_string(source->catalog, name->label))
                         : -1;
        if (column >= 0)
            found.slots[column] = (uint8_t)name->number;
    }
    return found;
}

static void add(struct fips_figure *figure, double value, double weight)
{
    figure->measured = true;
    figure->value += value;
    figure->weight += weight;
}

/* Ratios are of sums over the same leaves, so that a leaf with one input missing skews nothing. */
static void derive(const struct fips_summary *summary, const struct fips_derived *derived,
                   const struct fips_figure *own, const struct fips_leaf *leaf, double pixels,
                   struct fips_figure *figure)
{
    const struct fips_figure *first = &own[column_named(summary, derived->inputs[0])];
    const struct fips_figure *second =
        derived->inputs[1] ? &own[column_named(summary, derived->inputs[1])] : first;
    if (!first->measured || !second->measured)
        return;
    if (derived->how == FIPS_PER_PIXEL && pixels > 0)
        add(figure, first->value / pixels, 0);
    else if (derived->how == FIPS_TIME_EACH && leaf->has_gpu && first->value > 0 &&
             leaf->row->op == FIPS_OP_SHADER)
        add(figure, leaf->gpu_ns, first->value);
    else if (derived->how == FIPS_RATIO && second->value > 0)
        add(figure, first->value, second->value);
    else if (derived->how == FIPS_DIFFERENCE)
        add(figure, FIPS_MAX(first->value - second->value, 0), 0);
}

bool fips_line_count_leaf(const struct fips_summary *summary, const struct fips_source *source,
                          const struct fips_counter_slots *slots, const struct fips_leaf *leaf,
                          struct fips_line *line)
{
    if (!summary->counter_count)
        return true;
    if (!line->counters &&
        !(line->counters = calloc(summary->counter_count, sizeof *line->counters)))
        return false;
    struct fips_figure own[FIPS_MAX_COUNTER_COLUMNS] = {0};
    uint32_t row = (uint32_t)(leaf->row - source->catalog->rows);
    for (size_t i = 0; i < summary->counter_count; i++) {
        const struct fips_counter_column *column = &summary->counters[i];
        if (column->derived) {
            derive(summary, column->derived, own, leaf, fips_row_pixels(source->catalog, leaf->row),
                   &line->counters[i]);
            continue;
        }
        own[i].measured =
            slots->slots[i] && fips_tallies_result(&source->totals->tallies, row, slots->slots[i],
                                                   column->averaged, leaf->calls, &own[i].value);
        double ns = FIPS_MAX(leaf->gpu_ns, 1);
        if (own[i].measured && column->averaged)
            add(&line->counters[i], own[i].value * ns, ns);
        else if (own[i].measured)
            add(&line->counters[i], own[i].value, 0);
    }
    return true;
}

void fips_line_finish_counters(const struct fips_summary *summary, struct fips_line *line)
{
    for (size_t i = 0; line->counters && i < summary->counter_count; i++) {
        struct fips_figure *figure = &line->counters[i];
        figure->value /=
            figure->weight > 0 ? figure->weight : (double)FIPS_MAX(summary->sums.frames, 1);
    }
}

static void add_value(struct fips_text *text, double value)
{
    static const char *const suffixes[] = {"", "k", "M", "G", "T", "P"};
    size_t scale = 0;
    for (; value >= (scale ? 1e3 : 1e5) && scale + 1 < FIPS_COUNT(suffixes); scale++)
        value /= 1000;
    if (!scale && value == (double)(uint64_t)value)
        fips_text_integer(text, (uint64_t)value);
    else
        fips_text_figure(text, value);
    fips_text_add(text, suffixes[scale]);
}

/* A row's whole time over its vertices means nothing if fragments took that time, and the reverse.
 */
static bool misleads(const struct fips_summary *summary, const struct fips_line *line,
                     const struct fips_derived *derived)
{
    enum {
        FRAGMENTS_PER_VERTEX = 10 /* from here on, the fragments most likely matter more */
    };
    int vertices = column_named(summary, "vertex_shader_invocations"),
        fragments = column_named(summary, "fragment_shader_invocations");
    if (!derived || derived->how != FIPS_TIME_EACH || vertices < 0 || fragments < 0)
        return false;
    double ratio = line->counters[fragments].value / FIPS_MAX(line->counters[vertices].value, 1);
    return column_named(summary, derived->inputs[0]) == vertices ? ratio > 1
                                                                 : ratio < FRAGMENTS_PER_VERTEX;
}

void fips_line_print_counters(const struct fips_summary *summary, const struct fips_line *line,
                              struct fips_text *out, int indent, size_t columns)
{
    enum {
        GAP = 3,
        WIDEST_VALUE = 24
    };
    size_t room = columns - (size_t)indent, used = 0;
    struct fips_text item = {0};
    for (size_t i = 0; line->counters && i < summary->counter_count; i++) {
        /* Zeros are left out: most rows use few of the pipeline's stages. */
        if (!line->counters[i].measured || line->counters[i].value <= 0 ||
            misleads(summary, line, summary->counters[i].derived))
            continue;
        fips_text_clear(&item);
        size_t width = fips_text_printable(&item, summary->counters[i].name, room - WIDEST_VALUE);
        size_t name_bytes = item.length;
        fips_text_add(&item, " ");
        add_value(&item, line->counters[i].value);
        width += item.length - name_bytes;
        bool fits = used && used + GAP + width <= room;
        fips_text_format(out, "%s%*s%s", used && !fits ? "\n" : "", fits ? GAP : indent, "",
                         fips_text_string(&item));
        used = fits ? used + GAP + width : width;
    }
    fips_text_add(out, used ? "\n" : "");
    fips_text_free(&item);
}
