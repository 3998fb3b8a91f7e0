#include "records/json.h"

#include <string.h>

void fips_write_key(struct fips_text *out, const char *key)
{
    bool is_first = out->length && out->bytes[out->length - 1] == '{';
    fips_text_add(out, is_first ? "\"" : ",\"");
    fips_text_add(out, key);
    fips_text_add(out, "\":");
}

void fips_write_integer(struct fips_text *out, const char *key, uint64_t value)
{
    if (value) {
        fips_write_key(out, key);
        fips_text_integer(out, value);
    }
}

void fips_write_flag(struct fips_text *out, const char *key, bool value)
{
    if (value) {
        fips_write_key(out, key);
        fips_text_add(out, "true");
    }
}

void fips_write_string(struct fips_text *out, const char *key, const char *value)
{
    if (*value) {
        fips_write_key(out, key);
        fips_text_json(out, value, strlen(value));
    }
}

void fips_write_array(struct fips_text *out, const uint64_t *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        fips_text_add(out, i ? "," : "[");
        fips_text_integer(out, values[i]);
    }
    fips_text_add(out, "]");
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
