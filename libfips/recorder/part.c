#include "recorder/part.h"

#include "base/util.h"

bool fips_part_init(struct fips_part *part)
{
    *part = (struct fips_part){.tables = fips_pages_create(sizeof *part->tables)};
    return part->tables;
}

void fips_part_free(struct fips_part *part)
{
    fips_pages_destroy(part->tables, sizeof *part->tables);
}

FIPS_EACH_FRAME void fips_part_clear(struct fips_part *part)
{
    struct fips_part_tables *tables = part->tables;
    for (size_t i = 0; i < part->used_count; i++)
        tables->cells[tables->used[i]] = (struct fips_cell){0};
    *part = (struct fips_part){.tables = tables};
}
