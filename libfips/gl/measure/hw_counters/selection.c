#include "gl/measure/hw_counters/selection.h"

#include <string.h>

#include "gl/driver/hw_counters/choice.h"
#include "gl/intercept/context.h"
#include "preload/process.h"
#include "runtime/messages.h"

/* Guarded by the process lock. */
static char enabled[PATH_MAX];
static struct fips_hw_counter_list widest;

static _Atomic unsigned changes;

static fips_function function_of(const void *driver, const char *name)
{
    return fips_driver_function(driver, name);
}

static bool has_extension(const void *driver, const char *name)
{
    return fips_driver_has_extension(driver, name);
}

void fips_hw_counters_list(struct fips_context *context, struct fips_hw_counter_list *available)
{
    const struct fips_driver *driver = &context->driver;
    struct fips_gl_source source = {driver, function_of, has_extension, driver->version,
                                    driver->is_es};
    fips_hw_counter_list_init(available, &source, &context->held_error);
}

void fips_hw_counters_meet(struct fips_context *context)
{
    if (!fips_settings.control)
        return;
    struct fips_hw_counter_list available;
    fips_hw_counters_list(context, &available);
    fips_recorder_lock(fips_the_recorder);
    if (available.count > widest.count) {
        struct fips_hw_counter_list narrower = widest;
        widest = available;
        available = narrower;
    }
    fips_recorder_unlock(fips_the_recorder);
    fips_hw_counter_list_free(&available);
}

unsigned fips_hw_counters_generation(void)
{
    return changes + (*fips_settings.counters != '\0');
}

unsigned fips_hw_counters_selected(char names[PATH_MAX])
{
    fips_recorder_lock(fips_the_recorder);
    memcpy(names, changes ? enabled : fips_settings.counters, PATH_MAX);
    unsigned generation = fips_hw_counters_generation();
    fips_recorder_unlock(fips_the_recorder);
    return generation;
}

void fips_hw_counters_describe(struct fips_text *out)
{
    fips_hw_counter_list_describe(&widest, out);
}

bool fips_hw_counters_enable(const char *names, struct fips_text *why)
{
    if (strlen(names) >= sizeof enabled) {
        fips_text_add(why, "the list of counters is longer than the limit of 4095 bytes");
        return false;
    }
    struct fips_choice choice;
    struct fips_text complaints = {0};
    fips_choose(&choice, &widest, names, &complaints);
    bool known = !complaints.length;
    fips_text_bytes(why, fips_text_string(&complaints),
                    strcspn(fips_text_string(&complaints), "\n"));
    fips_text_free(&complaints);
    if (known) {
        memcpy(enabled, names, strlen(names) + 1);
        changes++;
    }
    return known;
}
