#include "model/catalog.h"

#include <string.h>

uint32_t fips_catalog_add_string(struct fips_catalog *catalog, const char *string, size_t limit)
{
    size_t length = string ? strnlen(string, limit) : 0;
    uint32_t at = catalog->string_bytes + 1;
    if (!length || at + length >= FIPS_MAX_STRING_BYTES)
        return 0;
    memcpy(catalog->strings + at, string, length);
    catalog->string_bytes = (uint32_t)(at + length);
    return at;
}
