#include "gl/driver/hw_counters/offer.h"

#include <stdlib.h>
#include <string.h>

#include "gl/driver/hw_counters/backend.h"
#include "model/derived.h"

enum {
    MAX_OFFERED = 16384,
    MAX_ERROR_FLAGS = 8
};

static GLenum take_errors(const struct fips_meter_gl *gl)
{
    GLenum first = gl->GetError();
    for (int flag = 0; first && flag < MAX_ERROR_FLAGS && gl->GetError(); flag++)
        continue;
    return first;
}

void fips_meter_attempt_begin(const struct fips_meter_gl *gl)
{
    GLenum error = take_errors(gl);
    if (!*gl->held_error)
        *gl->held_error = error;
}

bool fips_meter_attempt_succeeded(const struct fips_meter_gl *gl)
{
    return !take_errors(gl);
}

void fips_meter_spell(char spelling[FIPS_MAX_METER_NAME], const char *name, size_t length)
{
    size_t used = 0;
    bool gap = false;
    for (size_t i = 0; i < length && used < FIPS_MAX_METER_NAME - 2; i++) {
        char letter = (char)(name[i] >= 'A' && name[i] <= 'Z' ? name[i] - 'A' + 'a' : name[i]);
        bool kept = (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9');
        if (kept && gap && used)
            spelling[used++] = '_';
        if (kept)
            spelling[used++] = letter;
        gap = !kept;
    }
    spelling[used] = '\0';
}

void fips_offer_add(struct fips_offer *offer, struct fips_meter meter, const char *set,
                    const char *name, const char *description)
{
    if (offer->count == offer->capacity) {
        size_t capacity = offer->capacity * 2 + 16;
        struct fips_meter *meters =
            offer->count < MAX_OFFERED ? realloc(offer->meters, capacity * sizeof *meters) : NULL;
        if (!meters)
            return;
        offer->meters = meters;
        offer->capacity = capacity;
    }
    fips_meter_spell(meter.set, set, strlen(set));
    fips_meter_spell(meter.name, name, strlen(name));
    if (*meter.set && *meter.name && (meter.description = strdup(description)))
        offer->meters[offer->count++] = meter;
}

static bool has_meter(const struct fips_offer *offer, const char *name)
{
    for (size_t i = 0; name && i < offer->count; i++)
        if (strcmp(offer->meters[i].name, name) == 0)
            return true;
    return !name;
}

static void list_derived(struct fips_offer *offer)
{
    for (const struct fips_derived *derived = fips_derived_figures; derived->name; derived++)
        if (has_meter(offer, derived->inputs[0]) && has_meter(offer, derived->inputs[1]))
            fips_offer_add(offer, (struct fips_meter){.unit = derived->unit}, "pipeline",
                           derived->name, derived->description);
}

void fips_offer_init(struct fips_offer *offer, const struct fips_gl_source *source,
                     unsigned *held_error)
{
    *offer = (struct fips_offer){.gl = calloc(1, sizeof *offer->gl)};
    if (!offer->gl)
        return;
    offer->gl->held_error = held_error;
#define X(name) offer->gl->name = (gl##name##_function)source->function(source->data, "gl" #name);
    FIPS_METER_FUNCTIONS(X)
#undef X
    fips_statistics_backend.list(offer, source);
    list_derived(offer);
    fips_intel_backend.list(offer, source);
    fips_amd_backend.list(offer, source);
}

void fips_offer_free(struct fips_offer *offer)
{
    for (size_t i = 0; i < offer->count; i++)
        free(offer->meters[i].description);
    free(offer->meters);
    free(offer->gl);
    *offer = (struct fips_offer){0};
}

void fips_meter_full_name(const struct fips_meter *meter, struct fips_text *name)
{
    if (meter->backend && meter->backend->is_vendors)
        fips_text_format(name, "%s.", meter->set);
    fips_text_add(name, meter->name);
}

void fips_offer_describe(const struct fips_offer *offer, struct fips_text *out)
{
    for (size_t i = 0; i < offer->count; i++) {
        fips_meter_full_name(&offer->meters[i], out);
        fips_text_format(out, "\t%s\t", offer->meters[i].unit);
        fips_text_printable(out, offer->meters[i].description, SIZE_MAX);
        fips_text_add(out, "\n");
    }
}
