/* A Windows program that clears six frames. test_stacks.py builds it with MinGW. */
#ifdef _WIN32
#include <windows.h>

#include <GL/gl.h>

int main(void)
{
    HDC dc = GetDC(CreateWindowA("STATIC", "game", WS_POPUP, 0, 0, 64, 64, NULL, NULL, NULL, NULL));
    PIXELFORMATDESCRIPTOR format = {.nSize = sizeof format,
                                    .nVersion = 1,
                                    .dwFlags =
                                        PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL | PFD_DOUBLEBUFFER,
                                    .cColorBits = 24};
    if (!SetPixelFormat(dc, ChoosePixelFormat(dc, &format), &format) ||
        !wglMakeCurrent(dc, wglCreateContext(dc)))
        return 1;
    for (int frame = 0; frame < 6; frame++) {
        glClear(GL_COLOR_BUFFER_BIT);
        SwapBuffers(dc);
    }
    glFinish();
    return 0;
}
#endif
