/* Reads what i915-perf-recorder writes, one record at a time and without seeking. */
#pragma once

#include "capture/input.h"
#include "oa/layout.h"

/* The kernel's record types, then the recorder's. */
enum oa_record {
    OA_END = 0,
    OA_SAMPLE = 1,
    OA_REPORT_LOST = 2,
    OA_BUFFER_LOST = 3,
    OA_VERSION = 65536,
    OA_DEVICE,
    OA_TOPOLOGY,
    OA_CORRELATION,
};

struct oa_recording {
    const struct input *input;
    char *error; /* why reading stopped before the end, or NULL */

    uint32_t pci_id, format_id, most_clock_hz;
    uint64_t timestamp_hz;
    char metric_set[257], metric_set_uuid[41];
    struct oa_layout layout;

    uint64_t unknown_records;
    uint64_t offset; /* in the file, of the latest record */
    uint32_t type;
    unsigned size;
    uint8_t payload[UINT16_MAX];
};

/* Reads as far as the device's record. Check `error`. The caller keeps `input`. */
struct oa_recording *oa_recording_open(const struct input *input);
void oa_recording_free(struct oa_recording *recording);

/* The next sample, whose report is then in `payload`, or the next loss. OA_END on an error too. */
enum oa_record oa_recording_next(struct oa_recording *recording);
