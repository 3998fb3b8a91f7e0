#include "gl/measure/hw_counters/selection.h"

#include <stdio.h>
#include <string.h>

#include "gl/driver/hw_counters/choice.h"

void fips_hw_counter_selection_init(struct fips_hw_counter_selection *selection, const char *names)
{
    snprintf(selection->names, sizeof selection->names, "%s", names);
    selection->generation = *names != '\0';
}

static fips_function function_of(const void *driver, const char *name)
{
    return fips_driver_function(driver, name);
}

static bool has_extension(const void *driver, const char *name)
{
    return fips_driver_has_extension(driver, name);
}

void fips_hw_counters_list(struct fips_gl_state *state, struct fips_hw_counter_list *list)
{
    const struct fips_driver *driver = &state->driver;
    struct fips_gl_source source = {driver, function_of, has_extension, driver->version,
                                    driver->is_es};
    fips_hw_counter_list_init(list, &source, &state->held_error);
}

void fips_hw_counter_selection_widen(struct fips_hw_counter_selection *selection,
                                     struct fips_gl_state *state)
{
    struct fips_hw_counter_list list;
    fips_hw_counters_list(state, &list);
    fips_recorder_lock(state->recorder);
    if (list.count > selection->widest.count) {
        struct fips_hw_counter_list narrower = selection->widest;
        selection->widest = list;
        list = narrower;
    }
    fips_recorder_unlock(state->recorder);
    fips_hw_counter_list_free(&list);
}

void fips_hw_counter_selection_describe(void *data, struct fips_text *out)
{
    struct fips_hw_counter_selection *selection = data;
    fips_hw_counter_list_describe(&selection->widest, out);
}

bool fips_hw_counter_selection_enable(void *data, const char *names, struct fips_text *why)
{
    struct fips_hw_counter_selection *selection = data;
    if (strlen(names) >= sizeof selection->names) {
        fips_text_add(why, "the list of counters is longer than the limit of 4095 bytes");
        return false;
    }
    struct fips_choice choice;
    struct fips_text complaints = {0};
    fips_choose(&choice, &selection->widest, names, &complaints);
    bool known = !complaints.length;
    fips_text_bytes(why, fips_text_string(&complaints),
                    strcspn(fips_text_string(&complaints), "\n"));
    fips_text_free(&complaints);
    if (known) {
        memcpy(selection->names, names, strlen(names) + 1);
        selection->generation++;
    }
    return known;
}
