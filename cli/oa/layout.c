#include "oa/layout.h"

#include <string.h>

#include "cli.h"

enum family {
    HASWELL,
    GEN8_TO_12,
    GEN12_5,
};

/* Consecutive counters of one bank. Their high bytes, if they have any, are consecutive too. */
struct run {
    char bank;
    int first, count, offset, high_offset;
};

/* A row without runs has an unconfirmed layout. For 6 to 9, the offsets in IGT's
 * tests overlap the field before. */
// clang-format off
static const struct format {
    uint32_t id; /* enum drm_i915_oa_format */
    const char *name;
    enum family family;
    unsigned size;
    struct run runs[8];
} formats[] = {
    {1, "A13", HASWELL, 64, {{'A', 0, 13, 12, 0}}},
    {2, "A29", HASWELL, 128, {{'A', 0, 29, 12, 0}}},
    {3, "A13_B8_C8", HASWELL, 128, {{'A', 0, 13, 12, 0}, {'B', 0, 8, 64, 0}, {'C', 0, 8, 96, 0}}},
    {4, "B4_C8", HASWELL, 64, {{'B', 0, 4, 16, 0}, {'C', 0, 8, 32, 0}}},
    {5, "A45_B8_C8", HASWELL, 256, {{'A', 0, 45, 12, 0}, {'B', 0, 8, 192, 0}, {'C', 0, 8, 224, 0}}},
    {.id = 6, "B4_C8_A16", HASWELL},
    {.id = 7, "C4_B8 of Haswell", HASWELL},
    {7, "C4_B8", GEN8_TO_12, 64, {{'B', 0, 8, 32, 0}, {'C', 0, 4, 16, 0}}},
    {.id = 8, "A12", GEN8_TO_12},
    {.id = 9, "A12_B8_C8", GEN8_TO_12},
    {10, "A32u40_A4u32_B8_C8", GEN8_TO_12, 256,
     {{'A', 0, 32, 16, 160}, {'A', 32, 4, 144, 0}, {'B', 0, 8, 192, 0}, {'C', 0, 8, 224, 0}}},
    {11, "OAR_A32u40_A4u32_B8_C8", GEN12_5, 256,
     {{'A', 0, 32, 16, 160}, {'A', 32, 4, 144, 0}, {'B', 0, 8, 192, 0}, {'C', 0, 8, 224, 0}}},
    {12, "A24u40_A14u32_B8_C8", GEN12_5, 256,
     {{'A', 0, 4, 16, 0}, {'A', 4, 20, 32, 164}, {'A', 24, 4, 112, 0}, {'A', 28, 4, 128, 188},
      {'A', 32, 5, 144, 0}, {'A', 37, 1, 184, 0}, {'B', 0, 8, 192, 0}, {'C', 0, 8, 224, 0}}},
    {.id = 13, "MPEC8u64_B8_C8", GEN12_5},
    {.id = 14, "MPEC8u32_B8_C8", GEN12_5},
};
// clang-format on

static const char undefined_on_haswell[] = {4,  6,  9,  11, 14, 16, 19, 21,
                                            24, 26, 29, 31, 34, 43, 44};

enum {
    TIMESTAMP_OFFSET = 4,
    CONTEXT_OFFSET = 8,
    CLOCK_OFFSET = 12,
    REASON_CONTEXT_SWITCH = 1 << 22,
    HASWELL_MOST_UNITS = 40,
};

static bool is_haswell(uint32_t pci_id)
{
    uint32_t group = pci_id >> 8;
    /* Testing the low byte excludes Broxton, whose id is 0x0a84. */
    return (group == 0x04 || group == 0x0a || group == 0x0c || group == 0x0d) &&
           (pci_id & 0xff) < 0x30;
}

/* Broadwell and Cherryview. */
static bool is_gen8(uint32_t pci_id)
{
    return pci_id >> 8 == 0x16 || pci_id >> 4 == 0x22b;
}

/* The device decides only where two families share an id. */
static const struct format *find_format(uint32_t id, uint32_t pci_id)
{
    const struct format *found = NULL;
    for (const struct format *row = formats; row < formats + FIPS_COUNT(formats); row++)
        if (row->id == id && (!found || (row->family == HASWELL) == is_haswell(pci_id)))
            found = row;
    return found;
}

/* 0 if the format has no such counter. */
static int counter_offset(const struct format *format, char bank, int number)
{
    for (const struct run *run = format->runs; run < format->runs + FIPS_COUNT(format->runs); run++)
        if (run->bank == bank && number >= run->first && number < run->first + run->count)
            return run->offset + 4 * (number - run->first);
    return 0;
}

static void add_run(struct oa_layout *layout, const struct run *run, enum family family)
{
    for (int i = 0; i < run->count; i++) {
        unsigned char number = run->first + i;
        if (family == HASWELL && run->bank == 'A' &&
            memchr(undefined_on_haswell, number, sizeof undefined_on_haswell))
            continue;
        struct oa_value *value = &layout->values[layout->value_count++];
        snprintf(value->name, sizeof value->name, "%c%d", run->bank, number);
        value->offset = run->offset + 4 * i;
        value->high_offset = run->high_offset ? run->high_offset + i : 0;
    }
}

char *oa_layout_find(struct oa_layout *layout, uint32_t format_id, uint32_t pci_id,
                     const char *metric_set)
{
    const struct format *format = find_format(format_id, pci_id);
    if (!format)
        return format_string("unknown report format %u", format_id);
    if (!format->runs[0].count)
        return format_string("report format %u (%s) is not decoded: its layout is unconfirmed",
                             format_id, format->name);

    enum family family = format->family;
    *layout = (struct oa_layout){
        .name = format->name,
        .report_size = format->size,
        .values = {{"timestamp", TIMESTAMP_OFFSET, 0}},
        .value_count = 1,
        .has_known_tick = family != GEN12_5,
        /* Counters that sum over execution units are wider on later hardware. */
        .most_per_clock = family == HASWELL && format->runs[0].bank == 'A' ? HASWELL_MOST_UNITS : 1,
        .names_context_at_switch = family == GEN12_5,
    };
    if (family != HASWELL)
        layout->context_valid_bit = is_gen8(pci_id) ? 1 << 25 : 1 << 16;

    /* Haswell's reports have no clock; each metric set counts one somewhere else. */
    bool is_render_basic = strcmp(metric_set, "RenderBasic") == 0;
    int clock_offset = CLOCK_OFFSET;
    if (family == HASWELL)
        clock_offset = is_render_basic ? counter_offset(format, 'C', 2) : 0;
    layout->has_clock = clock_offset;
    if (layout->has_clock)
        layout->values[layout->value_count++] = (struct oa_value){"clock", clock_offset, 0};

    layout->first_counter = layout->value_count;
    for (size_t i = 0; i < FIPS_COUNT(format->runs); i++)
        add_run(layout, &format->runs[i], family);

    for (int i = layout->first_counter; is_render_basic && i < layout->value_count; i++)
        if (strcmp(layout->values[i].name, family == HASWELL ? "A41" : "A0") == 0)
            layout->busy_counter = i;
    return NULL;
}

static uint64_t read_value(const struct oa_value *value, const uint8_t *report)
{
    uint64_t high = value->high_offset ? report[value->high_offset] : 0;
    return high << 32 | oa_u32(report + value->offset);
}

void oa_layout_subtract(const struct oa_layout *layout, const uint8_t *earlier,
                        const uint8_t *later, uint64_t *deltas)
{
    for (int i = 0; i < layout->value_count; i++) {
        const struct oa_value *value = &layout->values[i];
        uint64_t mask = (UINT64_C(1) << (value->high_offset ? 40 : 32)) - 1;
        deltas[i] = (read_value(value, later) - read_value(value, earlier)) & mask;
    }
}

uint64_t oa_layout_context(const struct oa_layout *layout, const uint8_t *report, uint64_t before)
{
    uint32_t report_id = oa_u32(report);
    if (report_id & layout->context_valid_bit)
        return oa_u32(report + CONTEXT_OFFSET);
    /* From gen12.5 a clear bit means idle only in a context switch's report; the id field of
     * another may hold a marker. See gen8_append_oa_reports in Linux. */
    if (layout->names_context_at_switch && !(report_id & REASON_CONTEXT_SWITCH))
        return before;
    return OA_NO_CONTEXT;
}
