// Draws from C++ functions. Tests find the lines by their comments.
#include <GL/gl.h>

#include "stage.h"

namespace world
{
struct Mesh {
    __attribute__((noinline)) void draw(int count) const
    {
        glDrawArrays(GL_TRIANGLES, 0, count); /* method */
        stage_quick();
    }

    __attribute__((always_inline)) void operator()(int count) const
    {
        glDrawArrays(GL_TRIANGLES, 0, count); /* operator */
    }
};

template <typename Count> __attribute__((noinline)) void repeat(Count count)
{
    glDrawArrays(GL_TRIANGLES, 0, count); /* template */
    stage_quick();
}
} // namespace world

extern "C" void draw_frame()
{
    world::Mesh mesh;
    mesh.draw(3);
    mesh(3);
    world::repeat<short>(3);
    stage_swap();
}
