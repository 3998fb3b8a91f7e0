<?xml version="1.0" encoding="UTF-8"?>
<!-- The EGL calls that fips wraps, in the registry's form: khronos-api has no egl.xml. -->
<registry><commands>
  <command><proto>EGLContext <name>eglCreateContext</name></proto>
    <param>EGLDisplay <name>dpy</name></param>
    <param>EGLConfig <name>config</name></param>
    <param>EGLContext <name>share_context</name></param>
    <param>const EGLint *<name>attrib_list</name></param>
  </command>
  <command><proto>void *<name>eglCreateImage</name></proto>
    <param>EGLDisplay <name>dpy</name></param>
    <param>EGLContext <name>ctx</name></param>
    <param>EGLenum <name>target</name></param>
    <param>void *<name>buffer</name></param>
    <param>const intptr_t *<name>attrib_list</name></param>
  </command>
  <command><proto>void *<name>eglCreateImageKHR</name></proto>
    <param>EGLDisplay <name>dpy</name></param>
    <param>EGLContext <name>ctx</name></param>
    <param>EGLenum <name>target</name></param>
    <param>void *<name>buffer</name></param>
    <param>const EGLint *<name>attrib_list</name></param>
  </command>
  <command><proto>EGLBoolean <name>eglDestroyContext</name></proto>
    <param>EGLDisplay <name>dpy</name></param>
    <param>EGLContext <name>ctx</name></param>
  </command>
  <command><proto>EGLBoolean <name>eglTerminate</name></proto>
    <param>EGLDisplay <name>dpy</name></param>
  </command>
  <command><proto>EGLBoolean <name>eglMakeCurrent</name></proto>
    <param>EGLDisplay <name>dpy</name></param>
    <param>EGLSurface <name>draw</name></param>
    <param>EGLSurface <name>read</name></param>
    <param>EGLContext <name>ctx</name></param>
  </command>
  <command><proto>EGLBoolean <name>eglQuerySurface</name></proto>
    <param>EGLDisplay <name>dpy</name></param>
    <param>EGLSurface <name>surface</name></param>
    <param>EGLint <name>attribute</name></param>
    <param>EGLint *<name>value</name></param>
  </command>
  <command><proto>EGLBoolean <name>eglReleaseThread</name></proto>
  </command>
  <command><proto>fips_function <name>eglGetProcAddress</name></proto>
    <param>const char *<name>procName</name></param>
  </command>
  <command><proto>EGLBoolean <name>eglSwapBuffers</name></proto>
    <param>EGLDisplay <name>dpy</name></param>
    <param>EGLSurface <name>surface</name></param>
  </command>
  <command><proto>EGLBoolean <name>eglSwapInterval</name></proto>
    <param>EGLDisplay <name>dpy</name></param>
    <param>EGLint <name>interval</name></param>
  </command>
  <command><proto>EGLBoolean <name>eglPostSubBufferNV</name></proto>
    <param>EGLDisplay <name>dpy</name></param>
    <param>EGLSurface <name>surface</name></param>
    <param>EGLint <name>x</name></param>
    <param>EGLint <name>y</name></param>
    <param>EGLint <name>width</name></param>
    <param>EGLint <name>height</name></param>
  </command>
  <command><proto>EGLBoolean <name>eglSwapBuffersWithDamageKHR</name></proto>
    <param>EGLDisplay <name>dpy</name></param>
    <param>EGLSurface <name>surface</name></param>
    <param>const EGLint *<name>rects</name></param>
    <param>EGLint <name>n_rects</name></param>
  </command>
  <command><proto>EGLBoolean <name>eglSwapBuffersWithDamageEXT</name></proto>
    <param>EGLDisplay <name>dpy</name></param>
    <param>EGLSurface <name>surface</name></param>
    <param>const EGLint *<name>rects</name></param>
    <param>EGLint <name>n_rects</name></param>
  </command>
  <command><proto>EGLBoolean <name>eglWaitClient</name></proto>
  </command>
  <command><proto>EGLBoolean <name>eglWaitGL</name></proto>
  </command>
  <command><proto>EGLSync <name>eglCreateSync</name></proto>
    <param>EGLDisplay <name>dpy</name></param>
    <param>EGLenum <name>type</name></param>
    <param>const intptr_t *<name>attrib_list</name></param>
  </command>
  <command><proto>EGLSync <name>eglCreateSyncKHR</name></proto>
    <param>EGLDisplay <name>dpy</name></param>
    <param>EGLenum <name>type</name></param>
    <param>const EGLint *<name>attrib_list</name></param>
  </command>
  <command><proto>EGLBoolean <name>eglWaitSync</name></proto>
    <param>EGLDisplay <name>dpy</name></param>
    <param>EGLSync <name>sync</name></param>
    <param>EGLint <name>flags</name></param>
  </command>
  <command><proto>EGLint <name>eglWaitSyncKHR</name></proto>
    <param>EGLDisplay <name>dpy</name></param>
    <param>EGLSync <name>sync</name></param>
    <param>EGLint <name>flags</name></param>
  </command>
  <command><proto>EGLint <name>eglClientWaitSync</name></proto>
    <param>EGLDisplay <name>dpy</name></param>
    <param>EGLSync <name>sync</name></param>
    <param>EGLint <name>flags</name></param>
    <param>uint64_t <name>timeout</name></param>
  </command>
  <command><proto>EGLint <name>eglClientWaitSyncKHR</name></proto>
    <param>EGLDisplay <name>dpy</name></param>
    <param>EGLSync <name>sync</name></param>
    <param>EGLint <name>flags</name></param>
    <param>uint64_t <name>timeout</name></param>
  </command>
</commands></registry>
