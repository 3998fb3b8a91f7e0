#include "gl/measure/filmstrip/side.h"

#include "gl/loader/bindings.h"
#include "runtime/messages.h"

static const struct fips_side_system *system_of(const struct fips_side *side)
{
    return side->driver->system == &fips_glx ? &fips_side_glx : &fips_side_egl;
}

bool fips_side_begin(struct fips_side *side)
{
    side->window = (struct fips_window){0};
    side->bindings_generation = fips_bindings_generation();
    return system_of(side)->begin(side) && side->window.size.width && side->window.size.height;
}

void fips_side_end(struct fips_side *side)
{
    if (system_of(side)->end)
        system_of(side)->end(side);
}

bool fips_side_enter(struct fips_side *side)
{
    if (!side->handle && !side->unavailable) {
        side->display = side->window.display;
        side->handle = system_of(side)->create(side);
        side->unavailable = !side->handle;
    }
    if (side->unavailable || side->display != side->window.display)
        return false;
    /* The program may have chosen that a switch of contexts does not flush. */
    ((glFlush_function)fips_driver_function(side->driver, "glFlush"))();
    if (system_of(side)->bind(side, side->handle, side->window.draw))
        return true;
    if (side->driver->get_current_context() != side->program_handle)
        fips_side_leave(side);
    return false;
}

void fips_side_leave(struct fips_side *side)
{
    if (system_of(side)->bind(side, side->program_handle, side->window.read))
        return;
    side->unavailable = true;
    FIPS_WARN_ONCE("the driver did not give the program its context back after a thumbnail; "
                   "run without --filmstrip");
}

void fips_side_destroy(struct fips_side *side)
{
    /* If a library has been unloaded since, it may have been the driver. */
    if (side->handle && side->bindings_generation == fips_bindings_generation())
        system_of(side)->destroy(side);
    side->handle = NULL;
}
