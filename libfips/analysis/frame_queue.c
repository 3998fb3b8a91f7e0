#include "analysis/frame_queue.h"

#include <stdlib.h>
#include <string.h>

void fips_frame_queue_push(struct fips_frame_queue *queue, const struct fips_frame *frame)
{
    queue->borrowed = frame;
    queue->count++;
}

static void *copy_to(char **place, const void *items, size_t bytes)
{
    void *copy = bytes ? memcpy(*place, items, bytes) : NULL;
    *place += bytes;
    return copy;
}

bool fips_frame_queue_keep(struct fips_frame_queue *queue)
{
    const struct fips_frame *frame = queue->borrowed;
    if (!frame)
        return true;
    size_t cells = frame->cell_count * sizeof *frame->cells,
           spans = frame->span_count * sizeof *frame->spans,
           readings = frame->reading_count * sizeof *frame->readings,
           cpu_cells = frame->cpu_cell_count * sizeof *frame->cpu_cells;
    struct fips_frame *copy = malloc(sizeof *copy + cells + spans + readings + cpu_cells);
    if (!copy)
        return false;
    char *place = (char *)(copy + 1);
    *copy = *frame;
    copy->cells = copy_to(&place, frame->cells, cells);
    copy->spans = copy_to(&place, frame->spans, spans);
    copy->readings = copy_to(&place, frame->readings, readings);
    copy->cpu_cells = copy_to(&place, frame->cpu_cells, cpu_cells);
    queue->frames[(queue->first + queue->count - 1) % FIPS_QUEUED_FRAMES] = copy;
    queue->borrowed = NULL;
    return true;
}

struct fips_frame *fips_frame_queue_edit(struct fips_frame_queue *queue)
{
    return queue->count > 1 || fips_frame_queue_keep(queue) ? queue->frames[queue->first] : NULL;
}

void fips_frame_queue_pop(struct fips_frame_queue *queue)
{
    if (queue->borrowed && queue->count == 1)
        queue->borrowed = NULL;
    else
        free(queue->frames[queue->first]);
    /* An empty queue starts again at the front, so that it touches few pages. */
    queue->first = --queue->count ? (queue->first + 1) % FIPS_QUEUED_FRAMES : 0;
}
