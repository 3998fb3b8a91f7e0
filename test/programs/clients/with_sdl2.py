"""with_sdl2.py FRAMES: a clear and a rectangle each frame, through SDL's own 2D renderer."""

import ctypes
import sys

INIT_VIDEO = 0x20
WINDOW_OPENGL = 0x2

sdl = ctypes.CDLL("libSDL2-2.0.so.0")
window, renderer = ctypes.c_void_p(), ctypes.c_void_p()
assert sdl.SDL_Init(INIT_VIDEO) == 0
assert sdl.SDL_CreateWindowAndRenderer(128, 128, WINDOW_OPENGL, ctypes.byref(window),
                                       ctypes.byref(renderer)) == 0
for _ in range(int(sys.argv[1])):
    assert sdl.SDL_RenderClear(renderer) == 0
    assert sdl.SDL_RenderFillRect(renderer, None) == 0
    sdl.SDL_RenderPresent(renderer)
sdl.SDL_Quit()
