#include "frames/names.h"

#include "base/map.h"
#include "frames/recorder.h"
#include "output/capture.h"
#include "process.h"

/* Guarded by the process lock. */
static struct fips_map rows;
static uint32_t shader_count;

static uint32_t add_name(struct fips_name name)
{
    struct fips_catalog *catalog = &fips_run->catalog;
    uint32_t id = catalog->last_name + 1;
    catalog->names[id] = name;
    catalog->last_name = id;
    fips_capture_name(catalog, id);
    return id;
}

void fips_names_start(void)
{
    rows = (struct fips_map){0};
    shader_count = 0;
    add_name((struct fips_name){.kind = FIPS_NAME_PROGRAM});
    add_name((struct fips_name){.kind = FIPS_NAME_MERGED});
}

uint32_t fips_shader_add(enum fips_name_kind kind, uint32_t number, uint32_t hash,
                         const char *label, const char *members)
{
    fips_process_lock();
    struct fips_catalog *catalog = &fips_run->catalog;
    uint32_t id = FIPS_MERGED_SHADERS;
    if (shader_count < FIPS_MAX_SHADERS) {
        shader_count++;
        id = add_name((struct fips_name){
            .kind = kind,
            .number = number,
            .hash = hash,
            .label = fips_catalog_add_string(catalog, label, FIPS_MAX_LABEL_BYTES),
            .detail = fips_catalog_add_string(catalog, members, FIPS_MAX_LABEL_BYTES)});
    } else {
        fips_recorder_note_merged_program();
    }
    fips_process_unlock();
    return id;
}

uint32_t fips_row_find(enum fips_op op, uint32_t shader)
{
    fips_process_lock();
    struct fips_catalog *catalog = &fips_run->catalog;
    uint64_t key = (uint64_t)shader << 8 | op;
    uint32_t id = (uint32_t)fips_map_get(&rows, key);
    if (!id && fips_map_put(&rows, key, catalog->last_row + 1)) {
        id = catalog->last_row + 1;
        catalog->rows[id] = (struct fips_row){
            .first_frame = fips_recorder_frame_for_new_row(), .op = op, .shader = shader};
        catalog->last_row = id;
        fips_capture_row(catalog, id);
    }
    fips_process_unlock();
    return id;
}
