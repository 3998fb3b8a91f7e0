/* Adds names and rows to the recorder's catalog, within its caps. Any thread may call these. */
#pragma once

#include "records/catalog.h"

struct fips_recorder;

/* Names that every process has. */
enum {
    FIPS_FIXED_FUNCTION = 1,
    FIPS_MERGED_SHADERS,
    FIPS_MERGED_PASSES
};

/* The strings may be NULL. */
struct fips_new_name {
    enum fips_name_kind kind;
    uint32_t number, hash, parent;
    const char *label, *detail, *sources;
    const char *uniforms;
    bool label_is_from_source;
};

/* Identifies a site row without its keys, for a cache that also holds fips_row_hash values. */
static inline uint64_t fips_site_key_pack(uint32_t base, uint32_t site)
{
    return (uint64_t)base << 24 | site << 8 | 255;
}

/* A new shader, or an earlier one with the same hash and label; FIPS_MERGED_SHADERS past the cap.
 */
uint32_t fips_shader_add(struct fips_recorder *recorder, const struct fips_new_name *name);
uint32_t fips_shader_add_combination(struct fips_recorder *recorder, enum fips_name_kind kind,
                                     const uint32_t *members, size_t count, const char *label);

/* False if other links share the shader, or enough have that hash and label. The caller then has to
 * add its program again. */
bool fips_shader_relabel(struct fips_recorder *recorder, uint32_t shader, const char *label,
                         bool is_from_source);

/* Adds to a shader's or a resource's `ruled_out`. */
void fips_name_rule_out(struct fips_recorder *recorder, uint32_t id, uint8_t bits);
uint32_t fips_shader_number(struct fips_recorder *recorder, uint32_t shader);

/* The group, pass, resource, module, call or draw that looks like this, new if need be; 0 past its
 * cap. `owner` tells look-alikes apart. */
uint32_t fips_name_find(struct fips_recorder *recorder, const struct fips_new_name *name,
                        uint64_t owner);

/* The slot of the counter with that name, new if need be; 0 past the cap. */
uint32_t fips_hw_counter_slot_find(struct fips_recorder *recorder, const char *name,
                                   const char *unit, bool averaged);

/* The row for that key, new if need be; 0 when out of memory. Sets `first_draw` if no row had that
 * shader before. */
uint32_t fips_row_find(struct fips_recorder *recorder, struct fips_row key, bool *first_draw);

/* The row for a key that has a draw; 0 past the cap. Where rows grow scarce, it has no group. */
uint32_t fips_draw_row_find(struct fips_recorder *recorder, struct fips_row key);

/* Another row with the same keys, which no search finds; 0 where rows grow scarce. */
uint32_t fips_row_duplicate(struct fips_recorder *recorder, uint32_t row);

/* All that the row has counted goes to another draw's line. Its old key must not be used again. */
void fips_row_move_to_draw(struct fips_recorder *recorder, uint32_t row, uint32_t draw);

/* The same for an op alone, with the recorder's lock held. */
uint32_t fips_op_row_find(struct fips_recorder *recorder, enum fips_op op);

/* 0 past the cap. */
uint32_t fips_site_row_find(struct fips_recorder *recorder, uint32_t base, uint32_t site);
