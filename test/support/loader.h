/* Where CALL finds functions in a program that is not linked to GL. */
#ifndef SUPPORT_LOADER_H
#define SUPPORT_LOADER_H

/* dlopen with RTLD_LOCAL, as SDL, GLFW and Python do it. Never NULL. */
void *loader_open(const char *library);

/* dlsym. Never NULL. */
void *loader_symbol(void *handle, const char *name);

/* From now on, EGL and GLX functions come from the first handle and GL from the second. */
void loader_use_handles(void *window_system, void *gl);

/* The same, with the system's libEGL and libOpenGL. */
void loader_use_egl(void);

/* From now on, every function comes from this *GetProcAddress. */
void loader_use_proc_address(void *get_proc_address);

/* Never NULL. Nothing is remembered, so the libraries may change between calls. */
void *loader_find(const char *name);

#endif
