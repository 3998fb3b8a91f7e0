/* Where the values lie in the reports of Intel's Observation Architecture (OA) unit. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    OA_REPORT_MOST = 256,
    OA_VALUES_MOST = 64,
    /* Values that have a fixed place among the others. */
    OA_TIMESTAMP = 0,
    OA_CLOCK = 1, /* if has_clock */
};

/* A pair's context is a 32-bit hardware id, or one of these. */
#define OA_NO_CONTEXT UINT64_C(0xffffffff)
#define OA_OTHER_CONTEXTS (UINT64_C(1) << 32)

struct oa_value {
    char name[12];
    int offset;
    int high_offset; /* of bits 32 to 39, or 0 for a 32-bit value */
};

struct oa_layout {
    const char *name;
    unsigned report_size;
    struct oa_value values[OA_VALUES_MOST];
    int value_count;
    int first_counter; /* the index of the first A, B or C counter */
    int busy_counter;  /* the one that counts busy clocks, or 0 */
    bool has_clock;
    bool has_known_tick;          /* a timestamp tick is one period of the device's frequency */
    unsigned most_per_clock;      /* that a 32-bit counter can advance */
    uint32_t context_valid_bit;   /* 0 if reports name no context */
    bool names_context_at_switch; /* and in no other report */
};

/* NULL, or why the format is refused, for the caller to free. */
char *oa_layout_find(struct oa_layout *layout, uint32_t format_id, uint32_t pci_id,
                     const char *metric_set);

/* How far each value advanced between two reports. */
void oa_layout_subtract(const struct oa_layout *layout, const uint8_t *earlier,
                        const uint8_t *later, uint64_t *deltas);

/* The context that runs from this report on, given the one that ran until it. */
uint64_t oa_layout_context(const struct oa_layout *layout, const uint8_t *report, uint64_t before);

static inline uint32_t oa_u32(const uint8_t *at)
{
    return at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}
