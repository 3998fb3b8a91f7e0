/* What each type of record means (docs/reference/capture-format.md). */
#pragma once

#include "capture/capture.h"
#include "capture/frame_record.h"

struct record_fault {
    const char *why; /* NULL if all is well */
    bool fatal;      /* past a limit: going on would give wrong figures */
};

/* Accepts NULL. */
bool record_has_type(const json_t *record, const char *type);

/* Any record but a frame. Unknown types and keys are skipped. A faulty record changes nothing. */
struct record_fault record_apply(struct capture *capture, const json_t *record);
struct record_fault record_apply_frame(struct capture *capture, struct frame_record *record);
