#include "gl/measure/experiments/scissors.h"

#include "gl/measure/experiments/regions.h"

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

void fips_scissors_narrow(struct fips_scissors *scissors, const struct fips_kit *kit,
                          struct fips_box box, bool intersects)
{
    const struct fips_driver *driver = kit->driver;
    driver->GetIntegerv(GL_SCISSOR_BOX, scissors->all[0].box);
    scissors->all[0].is_on = driver->IsEnabled(GL_SCISSOR_TEST);
    scissors->count = 1;
    if (has_viewports(kit)) {
        GLint count = fips_kit_integer(kit, GL_MAX_VIEWPORTS);
        for (GLuint i = 1; i < (GLuint)FIPS_MIN(count, FIPS_MAX_VIEWPORTS); i++) {
            kit->GetIntegeri_v(GL_SCISSOR_BOX, i, scissors->all[i].box);
            scissors->all[scissors->count++].is_on = kit->IsEnabledi(GL_SCISSOR_TEST, i);
        }
    }
    for (GLuint i = 0; i < scissors->count; i++) {
        struct fips_box own =
            intersects && scissors->all[i].is_on
                ? fips_box_intersect(box, fips_box_from_gl(scissors->all[i].box, 0))
                : box;
        set(kit, i,
            &(struct fips_scissor){
                {(GLint)own.x, (GLint)own.y, (GLint)own.width, (GLint)own.height}, true});
    }
}

void fips_scissors_restore(const struct fips_scissors *scissors, const struct fips_kit *kit)
{
    for (GLuint i = 0; i < scissors->count; i++)
        set(kit, i, &scissors->all[i]);
}
