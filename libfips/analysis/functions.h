/* The sampled functions: what they are called, and which one a hitch is put down to. */
#pragma once

#include "analysis/frame_queue.h"
#include "base/text.h"
#include "records/catalog.h"

/* Not yet printable. */
const char *fips_function_name(const struct fips_catalog *catalog, uint32_t function);

/* "step_world (world.c:210)", or with its module in place of the line. Printable. */
void fips_function_title(const struct fips_catalog *catalog, uint32_t function,
                         struct fips_text *text, size_t columns);

/* The innermost function of the program's own: the one to change, whichever library it has called.
 * 0 if the stack has none. */
uint32_t fips_stack_culprit(const struct fips_catalog *catalog, uint32_t stack);

/* The innermost function that holds most of what the thread's samples have grown by in the queue's
 * first frame, against the usual frames after it. 0 unless that is half of `growth_ns`. */
uint32_t fips_grown_function(const struct fips_catalog *catalog,
                             const struct fips_frame_queue *queue, uint32_t thread,
                             double growth_ns);

/* The function that the frame's thread was mostly seen asleep in, or 0. */
uint32_t fips_waiting_function(const struct fips_catalog *catalog, const struct fips_frame *frame);
