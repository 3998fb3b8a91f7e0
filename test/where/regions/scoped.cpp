// Uses fips.h from C++. An exception leaves both regions.
#include <fips.h>

#include "stage.h"

static void draw_and_throw()
{
    FIPS_REGION("outer");
    stage_draw();
    FIPS_REGION("inner");
    stage_slow();
    stage_draw();
    stage_quick();
    throw 0;
}

extern "C" void draw_frame()
{
    try {
        draw_and_throw();
    } catch (int) {
        stage_swap();
    }
}
