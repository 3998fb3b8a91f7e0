/* What each type of record means (docs/capture-format.md). */
#pragma once

#include <jansson.h>

#include "capture/capture.h"

struct record_fault {
    const char *why; /* NULL if all is well */
    bool fatal;      /* past a limit: going on would give wrong figures */
};

/* Accepts NULL. */
bool record_is_header(const json_t *record);

/* Unknown types and keys are skipped. A faulty record changes nothing. */
struct record_fault record_apply(struct capture *capture, const json_t *record);
