#include "gl/driver/hw_counters/list.h"

#include <stdlib.h>
#include <string.h>

#include "gl/driver/hw_counters/backend.h"
#include "model/derived.h"

enum {
    MAX_LISTED = 16384,
    MAX_ERROR_FLAGS = 8
};

static GLenum take_errors(const struct fips_hw_counter_gl *gl)
{
    GLenum first = gl->GetError();
    for (int flag = 0; first && flag < MAX_ERROR_FLAGS && gl->GetError(); flag++)
        continue;
    return first;
}

void fips_hw_counter_attempt_begin(const struct fips_hw_counter_gl *gl)
{
    GLenum error = take_errors(gl);
    if (!*gl->held_error)
        *gl->held_error = error;
}

bool fips_hw_counter_attempt_succeeded(const struct fips_hw_counter_gl *gl)
{
    return !take_errors(gl);
}

void fips_hw_counter_spell(char spelling[FIPS_MAX_HW_COUNTER_NAME], const char *name, size_t length)
{
    size_t used = 0;
    bool gap = false;
    for (size_t i = 0; i < length && used < FIPS_MAX_HW_COUNTER_NAME - 2; i++) {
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

void fips_hw_counter_list_add(struct fips_hw_counter_list *available,
                              struct fips_hw_counter counter, const char *set, const char *name,
                              const char *description)
{
    if (available->count == available->capacity) {
        size_t capacity = available->capacity * 2 + 16;
        struct fips_hw_counter *counters =
            available->count < MAX_LISTED
                ? realloc(available->counters, capacity * sizeof *counters)
                : NULL;
        if (!counters)
            return;
        available->counters = counters;
        available->capacity = capacity;
    }
    fips_hw_counter_spell(counter.set, set, strlen(set));
    fips_hw_counter_spell(counter.name, name, strlen(name));
    if (*counter.set && *counter.name && (counter.description = strdup(description)))
        available->counters[available->count++] = counter;
}

static bool has_hw_counter(const struct fips_hw_counter_list *available, const char *name)
{
    for (size_t i = 0; name && i < available->count; i++)
        if (strcmp(available->counters[i].name, name) == 0)
            return true;
    return !name;
}

static void list_derived(struct fips_hw_counter_list *available)
{
    for (const struct fips_derived *derived = fips_derived_figures; derived->name; derived++)
        if (has_hw_counter(available, derived->inputs[0]) &&
            has_hw_counter(available, derived->inputs[1]))
            fips_hw_counter_list_add(available, (struct fips_hw_counter){.unit = derived->unit},
                                     "pipeline", derived->name, derived->description);
}

void fips_hw_counter_list_init(struct fips_hw_counter_list *available,
                               const struct fips_gl_source *source, unsigned *held_error)
{
    *available = (struct fips_hw_counter_list){.gl = calloc(1, sizeof *available->gl)};
    if (!available->gl)
        return;
    available->gl->held_error = held_error;
#define X(name)                                                                                    \
    available->gl->name = (gl##name##_function)source->function(source->data, "gl" #name);
    FIPS_HW_COUNTER_FUNCTIONS(X)
#undef X
    fips_statistics_backend.list(available, source);
    list_derived(available);
    fips_intel_backend.list(available, source);
    fips_amd_backend.list(available, source);
}

void fips_hw_counter_list_free(struct fips_hw_counter_list *available)
{
    for (size_t i = 0; i < available->count; i++)
        free(available->counters[i].description);
    free(available->counters);
    free(available->gl);
    *available = (struct fips_hw_counter_list){0};
}

void fips_hw_counter_full_name(const struct fips_hw_counter *counter, struct fips_text *name)
{
    if (counter->backend && counter->backend->is_vendors)
        fips_text_format(name, "%s.", counter->set);
    fips_text_add(name, counter->name);
}

void fips_hw_counter_list_describe(const struct fips_hw_counter_list *available,
                                   struct fips_text *out)
{
    for (size_t i = 0; i < available->count; i++) {
        fips_hw_counter_full_name(&available->counters[i], out);
        fips_text_format(out, "\t%s\t", available->counters[i].unit);
        fips_text_printable(out, available->counters[i].description, SIZE_MAX);
        fips_text_add(out, "\n");
    }
}
