/* Draws FRAMES frames of one clear and one triangle: GLFW makes the context, GLEW loads GL. */
#include <GL/glew.h>
#include <GLFW/glfw3.h>
#include <stdlib.h>

#include "check.h"

int main(int argc, char **argv)
{
    CHECK(argc == 2 && glfwInit());
    GLFWwindow *window = glfwCreateWindow(128, 128, "GLFW", NULL, NULL);
    CHECK(window);
    glfwMakeContextCurrent(window);
    CHECK(glewInit() == GLEW_OK);

    static const GLfloat triangle[] = {-1, -1, 1, -1, 0, 1};
    glVertexPointer(2, GL_FLOAT, 0, triangle);
    glEnableClientState(GL_VERTEX_ARRAY);
    for (long left = strtol(argv[1], NULL, 10); left > 0; left--) {
        /* GL 1.1 is linked; the draw goes through one of GLEW's pointers. */
        glClear(GL_COLOR_BUFFER_BIT);
        glDrawArraysInstanced(GL_TRIANGLES, 0, 3, 1);
        glfwSwapBuffers(window);
        glfwPollEvents();
    }
    CHECK(glGetError() == GL_NO_ERROR);
    glfwTerminate();
    return 0;
}
