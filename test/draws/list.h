/* The cases. Each draws FRAMES frames, or as many as its argument says. */
#pragma once

/* kinds.c */
void every_kind(void);
void labelled(void);
void fixed_function(void);
void streamed(void);

/* yard.c: one dear marble among crates of the same shader, and how the two differ. */
void own_arrays(void);
void own_buffers(void);
void client_arrays(void);
void base_vertices(void);
void own_textures(void);
void instanced(void);
void own_uniforms(void);
