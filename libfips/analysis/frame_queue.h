/* Frames that wait to be judged until some later ones have come. */
#pragma once

#include "records/frame.h"

enum {
    FIPS_QUEUED_FRAMES = 2048
};

/* Valid when zeroed. */
struct fips_frame_queue {
    size_t first, count;
    struct fips_frame *frames[FIPS_QUEUED_FRAMES];
    const struct fips_frame *borrowed; /* the last, which has not been copied yet; or NULL */
};

/* 0 is the oldest. */
static inline const struct fips_frame *fips_frame_queue_at(const struct fips_frame_queue *queue,
                                                           size_t index)
{
    return queue->borrowed && index + 1 == queue->count
               ? queue->borrowed
               : queue->frames[(queue->first + index) % FIPS_QUEUED_FRAMES];
}

/* Most frames leave again at once, so this only borrows the frame. There must be room. */
void fips_frame_queue_push(struct fips_frame_queue *queue, const struct fips_frame *frame);

/* Copies the borrowed frame, if it is still there. False when out of memory. */
bool fips_frame_queue_keep(struct fips_frame_queue *queue);

/* The oldest, to be changed. NULL when out of memory. */
struct fips_frame *fips_frame_queue_edit(struct fips_frame_queue *queue);

void fips_frame_queue_pop(struct fips_frame_queue *queue);
