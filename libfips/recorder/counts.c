#include "recorder/counts.h"

#include "base/util.h"

bool fips_counts_init(struct fips_counts *counts)
{
    *counts = (struct fips_counts){.tables = fips_pages_create(sizeof *counts->tables)};
    return counts->tables;
}

void fips_counts_free(struct fips_counts *counts)
{
    fips_pages_destroy(counts->tables, sizeof *counts->tables);
}

FIPS_EACH_FRAME void fips_counts_clear(struct fips_counts *counts)
{
    struct fips_counts_tables *tables = counts->tables;
    for (size_t i = 0; i < counts->used_count; i++)
        tables->cells[tables->used[i]] = (struct fips_cell){0};
    *counts = (struct fips_counts){.tables = tables};
}
