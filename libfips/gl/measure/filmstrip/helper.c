#include "gl/measure/filmstrip/helper.h"

#include "gl/loader/bindings.h"
#include "runtime/messages.h"

static const struct fips_helper_system *system_of(const struct fips_helper *helper)
{
    return helper->driver->system == &fips_glx ? &fips_helper_glx : &fips_helper_egl;
}

bool fips_helper_begin(struct fips_helper *helper)
{
    helper->window = (struct fips_window){0};
    helper->bindings_generation = fips_bindings_generation();
    return system_of(helper)->begin(helper) && helper->window.size.width &&
           helper->window.size.height;
}

void fips_helper_end(struct fips_helper *helper)
{
    if (system_of(helper)->end)
        system_of(helper)->end(helper);
}

bool fips_helper_enter(struct fips_helper *helper)
{
    if (!helper->handle && !helper->unavailable) {
        helper->display = helper->window.display;
        helper->handle = system_of(helper)->create(helper);
        helper->unavailable = !helper->handle;
    }
    if (helper->unavailable || helper->display != helper->window.display)
        return false;
    /* The program may have chosen that a switch of contexts does not flush. */
    ((glFlush_function)fips_driver_function(helper->driver, "glFlush"))();
    if (system_of(helper)->bind(helper, helper->handle, helper->window.draw))
        return true;
    if (helper->driver->get_current_context() != helper->program_handle)
        fips_helper_leave(helper);
    return false;
}

void fips_helper_leave(struct fips_helper *helper)
{
    if (system_of(helper)->bind(helper, helper->program_handle, helper->window.read))
        return;
    helper->unavailable = true;
    FIPS_WARN_ONCE("the driver did not give the program its context back after a thumbnail; "
                   "run without --filmstrip");
}

void fips_helper_destroy(struct fips_helper *helper)
{
    /* If a library has been unloaded since, it may have been the driver. */
    if (helper->handle && helper->bindings_generation == fips_bindings_generation())
        system_of(helper)->destroy(helper);
    helper->handle = NULL;
}
