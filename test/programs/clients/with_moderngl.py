"""with_moderngl.py FRAMES x11|egl: a clear, a triangle and a readback each frame, and no swap."""

import sys

import moderngl

VERTEX = """#version 330
void main() { gl_Position = vec4(gl_VertexID / 2 * 4 - 1, gl_VertexID % 2 * 4 - 1, 0, 1); }"""
FRAGMENT = """#version 330
out vec4 colour;
void main() { colour = vec4(0, 1, 0, 1); }"""

backend = {"backend": "egl"} if sys.argv[2] == "egl" else {}
context = moderngl.create_standalone_context(**backend)
target = context.simple_framebuffer((128, 128))
target.use()
program = context.program(vertex_shader=VERTEX, fragment_shader=FRAGMENT)
triangle = context.vertex_array(program, [])
for _ in range(int(sys.argv[1])):
    target.clear()
    triangle.render(vertices=3)
    assert target.read()[:3] == b"\x00\xff\x00"
assert context.error == "GL_NO_ERROR"
