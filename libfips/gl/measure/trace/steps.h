/* A step is a series of calls that belong to one pass. This gathers the open one's events. */
#pragma once

#include "gl/measure/trace/traced.h"

/* Ends the open step, unless it is of that pass. */
void fips_step_begin(struct fips_traced *traced, uint32_t pass);

/* Gives the events so far to the recorder. The step stays open. */
void fips_step_hand_over(struct fips_traced *traced);

/* The step's event of that kind and id, added if need be. The next compares the values too. */
struct fips_event *fips_step_event(struct fips_traced *traced, enum fips_event_kind kind,
                                   uint32_t id);
void fips_step_add(struct fips_traced *traced, struct fips_event event);

/* These ignore an object that the GPU never writes. */
void fips_step_access_buffer(struct fips_traced *traced, enum fips_event_kind kind, GLuint name);
void fips_step_access_image(struct fips_traced *traced, enum fips_event_kind kind,
                            const struct fips_attachment *image, uint32_t planes);

/* Of the attachments that those bits of glClear's name. The colours are those of one draw buffer,
 * of all for FIPS_ALL_DRAW_BUFFERS, or of FIPS_READ_BUFFER. */
enum {
    FIPS_ALL_DRAW_BUFFERS = -1,
    FIPS_READ_BUFFER = -2
};
void fips_step_access_framebuffer(struct fips_traced *traced, enum fips_event_kind kind,
                                  GLuint name, GLbitfield bits, int draw_buffer);

static inline bool fips_event_writes(enum fips_event_kind kind)
{
    return kind >= FIPS_EVENT_UPDATES && kind <= FIPS_EVENT_REPLACES;
}
