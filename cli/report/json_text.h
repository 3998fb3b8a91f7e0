#pragma once

#include <jansson.h>

#include "base/text.h"

/* A JSON string of the text, which is freed. */
static inline json_t *json_from_text(struct fips_text *text)
{
    json_t *string = json_string(fips_text_string(text));
    fips_text_free(text);
    return string;
}
