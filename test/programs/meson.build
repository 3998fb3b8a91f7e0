executable('glfw-glew', 'clients/glfw_glew.c', sanitizer_options,
           dependencies: [gl_headers, libs['gl'],
                          dependency('glfw3', required: false, disabler: true),
                          dependency('glew', required: false, disabler: true)])
