/* A program as a user would write it, which scripts/package builds against the installed header. */
#include <GL/glx.h>
#include <fips.h>
#include <stdlib.h>

int main(void)
{
    Display *display = XOpenDisplay(NULL);
    int count;
    GLXFBConfig *configs =
        display ? glXChooseFBConfig(display, DefaultScreen(display),
                                    (int[]){GLX_DRAWABLE_TYPE, GLX_PBUFFER_BIT, None}, &count)
                : NULL;
    if (!configs)
        return EXIT_FAILURE;
    GLXPbuffer surface = glXCreatePbuffer(
        display, *configs, (int[]){GLX_PBUFFER_WIDTH, 256, GLX_PBUFFER_HEIGHT, 256, None});
    GLXContext context = glXCreateNewContext(display, *configs, GLX_RGBA_TYPE, NULL, True);
    if (!glXMakeContextCurrent(display, surface, surface, context))
        return EXIT_FAILURE;

    for (int frame = 0; frame < 10; frame++) {
        FIPS_REGION_BEGIN("backdrop");
        glClear(GL_COLOR_BUFFER_BIT);
        FIPS_REGION_END();
        FIPS_FRAME_END();
    }
    return EXIT_SUCCESS;
}
