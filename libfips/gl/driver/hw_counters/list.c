#include "gl/driver/hw_counters/list.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/derived.h"
#include "gl/driver/hw_counters/backend.h"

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

void fips_hw_counter_list_add(struct fips_hw_counter_list *list, struct fips_hw_counter counter,
                              const char *set, const char *name, const char *description)
{
    if (list->count == list->capacity) {
        size_t capacity = list->capacity * 2 + 16;
        struct fips_hw_counter *counters =
            list->count < MAX_LISTED ? realloc(list->counters, capacity * sizeof *counters) : NULL;
        if (!counters)
            return;
        list->counters = counters;
        list->capacity = capacity;
    }
    fips_hw_counter_spell(counter.set, set, strlen(set));
    fips_hw_counter_spell(counter.name, name, strlen(name));
    if (*counter.set && *counter.name && (counter.description = strdup(description)))
        list->counters[list->count++] = counter;
}

static bool has_counter(const struct fips_hw_counter_list *list, const char *name)
{
    for (size_t i = 0; name && i < list->count; i++)
        if (strcmp(list->counters[i].name, name) == 0)
            return true;
    return !name;
}

static void list_derived(struct fips_hw_counter_list *list)
{
    for (const struct fips_derived *derived = fips_derived_figures; derived->name; derived++)
        if (has_counter(list, derived->inputs[0]) && has_counter(list, derived->inputs[1]))
            fips_hw_counter_list_add(list, (struct fips_hw_counter){.unit = derived->unit},
                                     "pipeline", derived->name, derived->description);
}

void fips_hw_counter_list_init(struct fips_hw_counter_list *list,
                               const struct fips_gl_source *source, unsigned *held_error)
{
    *list = (struct fips_hw_counter_list){.gl = calloc(1, sizeof *list->gl)};
    if (!list->gl)
        return;
    list->gl->held_error = held_error;
#define X(name) list->gl->name = (gl##name##_function)source->function(source->data, "gl" #name);
    FIPS_HW_COUNTER_FUNCTIONS(X)
#undef X
    fips_statistics_backend.enumerate(list, source);
    list_derived(list);
    size_t before_vendors = list->count;
    fips_intel_backend.enumerate(list, source);
    /* iris offers the same sets through both extensions. */
    if (list->count == before_vendors)
        fips_amd_backend.enumerate(list, source);
}

void fips_hw_counter_list_free(struct fips_hw_counter_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->counters[i].description);
    free(list->counters);
    free(list->gl);
    *list = (struct fips_hw_counter_list){0};
}

void fips_hw_counter_full_name(const struct fips_hw_counter *counter, struct fips_text *name)
{
    if (counter->backend && counter->backend->is_vendors)
        fips_text_format(name, "%s.", counter->set);
    fips_text_add(name, counter->name);
}

void fips_hw_counter_list_describe(const struct fips_hw_counter_list *list, struct fips_text *out)
{
    for (size_t i = 0; i < list->count; i++) {
        fips_hw_counter_full_name(&list->counters[i], out);
        fips_text_format(out, "\t%s\t", list->counters[i].unit);
        fips_text_printable(out, list->counters[i].description, SIZE_MAX);
        fips_text_add(out, "\n");
    }
}
