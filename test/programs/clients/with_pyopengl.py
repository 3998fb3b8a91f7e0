"""with_pyopengl.py FRAMES: a clear and a triangle each frame, in a GLUT window.

PyOpenGL calls glGetError after every call, so an error of ours would raise an exception.
"""

import sys

from OpenGL import GL, GLUT

GLUT.glutInit()
GLUT.glutInitDisplayMode(GLUT.GLUT_DOUBLE)
GLUT.glutCreateWindow(b"PyOpenGL")
for _ in range(int(sys.argv[1])):
    GL.glClear(GL.GL_COLOR_BUFFER_BIT)
    GL.glBegin(GL.GL_TRIANGLES)
    for corner in (-1, -1), (1, -1), (0, 1):
        GL.glVertex2f(*corner)
    GL.glEnd()
    GLUT.glutSwapBuffers()
