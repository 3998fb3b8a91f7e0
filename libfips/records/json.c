#include "records/json.h"

#include <string.h>

void fips_write_string(struct fips_text *out, const char *key, const char *value)
{
    if (*value) {
        fips_write_key(out, key);
        fips_text_json(out, value, strlen(value));
    }
}

FIPS_EACH_FRAME void fips_write_array(struct fips_text *out, const uint64_t *values, size_t count)
{
    if (!fips_text_reserve(out, count * (1 + FIPS_MOST_DIGITS) + 1))
        return;
    char *at = out->bytes + out->length;
    for (size_t i = 0; i < count; i++) {
        *at++ = i ? ',' : '[';
        at = fips_put_integer(at, values[i]);
    }
    *at++ = ']';
    fips_text_end_at(out, at);
}

void fips_write_name(struct fips_text *out, const struct fips_catalog *catalog, uint32_t id)
{
    const struct fips_name *name = &catalog->names[id];
    fips_write_integer(out, "id", id);
    fips_write_string(out, "kind", fips_name_kind_words[name->kind]);
    fips_write_integer(out, "number", name->number);
    fips_write_integer(out, "hash", name->hash);
    fips_write_integer(out, "parent", name->parent);
    fips_write_string(out, "label", fips_catalog_string(catalog, name->label));
    fips_write_string(out, "detail", fips_catalog_string(catalog, name->detail));
    fips_write_string(out, "sources", fips_catalog_string(catalog, name->sources));
    fips_write_string(out, "description", fips_catalog_string(catalog, name->description));
    fips_write_flag(out, "label_is_from_source", name->label_is_from_source);
    fips_write_string(out, "uniforms", fips_catalog_string(catalog, name->uniforms));
    fips_write_integer(out, "ruled_out", name->ruled_out);
}
