/* GLX and EGL types as far as forwarding needs them, so that no X11 or EGL header is required. */
#pragma once

#include "gl/loader/symbols.h"

typedef void Display, XVisualInfo;
typedef int Bool;
typedef unsigned long GLXDrawable;
typedef void *GLXContext, *GLXFBConfig, *GLXFBConfigSGIX;
typedef fips_function __GLXextFuncPtr;

typedef unsigned int EGLBoolean, EGLenum;
typedef int32_t EGLint;
typedef void *EGLDisplay, *EGLConfig, *EGLContext, *EGLSurface, *EGLSync;
