#include "analysis/startup.h"

#include <stdlib.h>
#include <string.h>

/* Appends as many items as `most` and memory allow, and returns their number. */
static size_t append(void *array_pointer, size_t *count, size_t *capacity, size_t most,
                     const void *items, size_t more, size_t size)
{
    char **array = array_pointer;
    more = FIPS_MIN(more, most - *count);
    if (*count + more > *capacity) {
        char *grown = realloc(*array, 2 * (*count + more) * size);
        if (!grown)
            return 0;
        *array = grown;
        *capacity = 2 * (*count + more);
    }
    if (more)
        memcpy(*array + *count * size, items, more * size);
    *count += more;
    return more;
}

static void add_cell(struct fips_startup *startup, const struct fips_cell *cell)
{
    struct fips_frame *sum = &startup->sum;
    size_t place = fips_map_get(&startup->cells, cell->row);
    if (place)
        fips_cell_add(&sum->cells[place - 1], cell);
    else if (append(&sum->cells, &sum->cell_count, &startup->cell_capacity, SIZE_MAX, cell, 1,
                    sizeof *cell))
        fips_map_put(&startup->cells, cell->row, sum->cell_count);
}

void fips_startup_add(struct fips_startup *startup, const struct fips_frame *frame)
{
    struct fips_frame *sum = &startup->sum, before = *sum;
    *sum = *frame;
    if (startup->frames++)
        fips_frame_prepend(sum, &before);
    sum->cells = before.cells;
    sum->cell_count = before.cell_count;
    sum->spans = before.spans;
    sum->span_count = before.span_count;
    sum->readings = before.readings;
    sum->reading_count = before.reading_count;
    sum->cpu_cells = before.cpu_cells;
    sum->cpu_cell_count = before.cpu_cell_count;
    /* Frame 0's GL functions and samples are in no report. */
    for (size_t i = 0; i < frame->cpu_cell_count; i++)
        if (frame->cpu_cells[i].kind == FIPS_CPU_REGION)
            append(&sum->cpu_cells, &sum->cpu_cell_count, &startup->cpu_cell_capacity,
                   FIPS_MAX_FRAME_CPU_CELLS, &frame->cpu_cells[i], 1, sizeof *frame->cpu_cells);
    for (size_t i = 0; i < frame->cell_count; i++)
        add_cell(startup, &frame->cells[i]);
    sum->omitted_spans +=
        frame->span_count - append(&sum->spans, &sum->span_count, &startup->span_capacity,
                                   FIPS_MAX_FRAME_SPANS, frame->spans, frame->span_count,
                                   sizeof *frame->spans);
    append(&sum->readings, &sum->reading_count, &startup->reading_capacity, FIPS_MAX_FRAME_READINGS,
           frame->readings, frame->reading_count, sizeof *frame->readings);
}

void fips_startup_clear(struct fips_startup *startup)
{
    free(startup->sum.cells);
    free(startup->sum.spans);
    free(startup->sum.readings);
    free(startup->sum.cpu_cells);
    fips_map_clear(&startup->cells, NULL);
    *startup = (struct fips_startup){0};
}
