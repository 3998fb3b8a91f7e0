/* Uses fips.h from C89 and later. With an argument, it ends two frames for each swap. */
#include <fips.h>

#include <stdio.h>

#include "stage.h"

static int evaluations;

static const char *counted(const char *name)
{
    evaluations++;
    return name;
}

int main(int argc, char **argv)
{
    int frame;
    (void)argv;
    /* There is no context yet. */
    FIPS_REGION_BEGIN("early");
    FIPS_REGION_END();

    stage_open_loaded();
    for (frame = 0; frame < STAGE_FRAMES; frame++) {
        FIPS_REGION_BEGIN(counted("outer"));
        stage_draw();
        if (argc > 1)
            FIPS_FRAME_END();
        FIPS_REGION_BEGIN("inner");
        stage_slow();
        stage_draw();
        stage_quick();
        FIPS_REGION_END();
        FIPS_REGION_END();
        if (argc > 1)
            FIPS_FRAME_END();
        stage_swap();
    }
    printf("%d\n", evaluations);
    return 0;
}
