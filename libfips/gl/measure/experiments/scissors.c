#include "gl/measure/experiments/scissors.h"

static bool has_viewports(const struct fips_kit *kit)
{
    return kit->ScissorIndexed && kit->Enablei && kit->IsEnabledi;
}

static void set(const struct fips_kit *kit, GLuint viewport, const struct fips_scissor *scissor)
{
    const GLint *box = scissor->box;
    if (has_viewports(kit)) {
        kit->ScissorIndexed(viewport, box[0], box[1], box[2], box[3]);
        (scissor->is_on ? kit->Enablei : kit->Disablei)(GL_SCISSOR_TEST, viewport);
    } else {
        kit->Scissor(box[0], box[1], box[2], box[3]);
        (scissor->is_on ? kit->Enable : kit->Disable)(GL_SCISSOR_TEST);
    }
}

void fips_scissors_narrow(struct fips_scissors *scissors, const struct fips_kit *kit, GLint side)
{
    const struct fips_driver *driver = &kit->state->driver;
    GLint count = has_viewports(kit) ? fips_kit_integer(kit, GL_MAX_VIEWPORTS) : 1;
    scissors->count = (GLuint)FIPS_MIN(count, FIPS_MAX_VIEWPORTS);
    for (GLuint i = 0; i < scissors->count; i++) {
        struct fips_scissor *own = &scissors->all[i];
        if (i)
            kit->GetIntegeri_v(GL_SCISSOR_BOX, i, own->box);
        else
            driver->GetIntegerv(GL_SCISSOR_BOX, own->box);
        own->is_on = i ? kit->IsEnabledi(GL_SCISSOR_TEST, i) : driver->IsEnabled(GL_SCISSOR_TEST);
        set(kit, i, &(struct fips_scissor){{0, 0, side, side}, true});
    }
}

void fips_scissors_restore(const struct fips_scissors *scissors, const struct fips_kit *kit)
{
    for (GLuint i = 0; i < scissors->count; i++)
        set(kit, i, &scissors->all[i]);
}
