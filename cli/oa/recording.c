#include "oa/recording.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"

enum {
    HEADER_SIZE = 8,
    KNOWN_VERSION = 1,
    XE_VERSION_RECORD = 4, /* xe-perf-recorder numbers its records differently */
    VERSION_RECORD_SIZE = 16,
    /* Offsets in the device record. */
    DEVICE_PCI_ID = 8,
    DEVICE_MOST_HZ = 20,
    DEVICE_FORMAT = 32,
    DEVICE_SET_NAME = 36,
    DEVICE_SET_UUID = 292,
    DEVICE_SIZE = 336,
};

/* Takes `error`. */
static bool fail(struct oa_recording *recording, char *error)
{
    recording->error = error;
    return false;
}

static bool fail_short_read(struct oa_recording *recording)
{
    if (recording->input->error)
        return fail(recording, format_string("cannot read it: %s", recording->input->error));
    if (recording->input->is_cut)
        return fail(recording, format_string("truncated: its compressed data ends early"));
    return fail(recording, format_string("truncated: it ends inside the record at byte %" PRIu64,
                                         recording->offset));
}

static bool fail_damaged(struct oa_recording *recording, const char *what)
{
    return fail(recording,
                format_string("damaged at byte %" PRIu64 ": %s", recording->offset, what));
}

/* With its header. 0 if any size will do. */
static unsigned expected_size(const struct oa_recording *recording)
{
    switch (recording->type) {
    case OA_SAMPLE:
        return recording->layout.name ? HEADER_SIZE + recording->layout.report_size : 0;
    case OA_REPORT_LOST:
    case OA_BUFFER_LOST:
        return HEADER_SIZE;
    case OA_VERSION:
        return HEADER_SIZE + 8;
    case OA_DEVICE:
        return HEADER_SIZE + DEVICE_SIZE;
    case OA_CORRELATION:
        return HEADER_SIZE + 16;
    default:
        return 0;
    }
}

static bool check_size(struct oa_recording *recording)
{
    unsigned expected = expected_size(recording);
    if (expected ? recording->size == expected : recording->size >= HEADER_SIZE)
        return true;
    char what[100];
    snprintf(what, sizeof what, "a record of type %u has size %u, not %u%s", recording->type,
             recording->size, expected ? expected : HEADER_SIZE, expected ? "" : " or more");
    return fail_damaged(recording, what);
}

/* False at the end of the file, where `type` stays the last record's, and on an error. */
static bool read_record(struct oa_recording *recording)
{
    recording->offset += recording->size;
    bool is_first = recording->offset == 0;
    uint8_t header[HEADER_SIZE] = {0};
    size_t length = fread(header, 1, sizeof header, recording->input->text);
    if (length < sizeof header && (recording->input->error || recording->input->is_cut))
        return fail_short_read(recording);
    if (!length && !is_first)
        return false;

    recording->type = oa_u32(header);
    recording->size = oa_u32(header + 4) >> 16;
    if (is_first && recording->type == XE_VERSION_RECORD && recording->size == VERSION_RECORD_SIZE)
        return fail(
            recording,
            format_string(
                "a recording by xe-perf-recorder, which fips does not decode; use xe-perf-reader"));
    /* There is no magic number, but the version always comes first. */
    if (is_first && (length < sizeof header || recording->type != OA_VERSION))
        return fail(recording, format_string("not a recording by i915-perf-recorder: %s",
                                             length ? "it does not begin with a version record"
                                                    : "it is empty"));
    if (length < sizeof header)
        return fail_short_read(recording);
    if (!check_size(recording))
        return false;
    length = recording->size - HEADER_SIZE;
    return fread(recording->payload, 1, length, recording->input->text) == length ||
           fail_short_read(recording);
}

static bool is_from_kernel(uint32_t type)
{
    return type >= OA_SAMPLE && type <= OA_BUFFER_LOST;
}

/* Passes over the records that say nothing about counters. */
static bool read_useful_record(struct oa_recording *recording)
{
    while (read_record(recording)) {
        uint32_t type = recording->type;
        if (is_from_kernel(type) || type == OA_VERSION || type == OA_DEVICE)
            return true;
        recording->unknown_records += type != OA_TOPOLOGY && type != OA_CORRELATION;
    }
    return false;
}

/* The version record, and then the device's. */
static bool read_preamble(struct oa_recording *recording)
{
    if (!read_record(recording))
        return false;
    uint32_t version = oa_u32(recording->payload);
    if (version != KNOWN_VERSION)
        return fail(recording,
                    format_string("the recording has version %u; only version %d is known", version,
                                  KNOWN_VERSION));
    if (read_useful_record(recording))
        return recording->type == OA_DEVICE ||
               fail_damaged(recording, "the device record is missing");
    return !recording->error &&
           fail(recording, format_string("truncated: it ends before the device record"));
}

struct oa_recording *oa_recording_open(const struct input *input)
{
    struct oa_recording *recording = must(calloc(1, sizeof *recording));
    recording->input = input;
    if (!read_preamble(recording))
        return recording;
    const uint8_t *device = recording->payload;
    recording->timestamp_hz = (uint64_t)oa_u32(device + 4) << 32 | oa_u32(device);
    recording->pci_id = oa_u32(device + DEVICE_PCI_ID);
    recording->most_clock_hz = oa_u32(device + DEVICE_MOST_HZ);
    recording->format_id = oa_u32(device + DEVICE_FORMAT);
    memcpy(recording->metric_set, device + DEVICE_SET_NAME, sizeof recording->metric_set - 1);
    memcpy(recording->metric_set_uuid, device + DEVICE_SET_UUID,
           sizeof recording->metric_set_uuid - 1);
    recording->error = oa_layout_find(&recording->layout, recording->format_id, recording->pci_id,
                                      recording->metric_set);
    return recording;
}

void oa_recording_free(struct oa_recording *recording)
{
    free(recording->error);
    free(recording);
}

enum oa_record oa_recording_next(struct oa_recording *recording)
{
    if (!read_useful_record(recording))
        return OA_END;
    if (is_from_kernel(recording->type))
        return recording->type;
    fail_damaged(recording, "a second recording begins there");
    return OA_END;
}
