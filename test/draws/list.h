/* The cases. Each draws FRAMES frames, or as many as its argument says. */
#pragma once

/* kinds.c */
void every_kind(void);
void labelled(void);
void fixed_function(void);
void streamed(void);

/* panels.c: one expensive copy of a mesh among cheap ones. */
void first_panel(void);
void middle_panel(void);
void last_panel(void);
void wandering_panel(void);
void large_panel(void);

/* yard.c: one expensive marble among crates of the same shader, and how the two differ. */
void own_arrays(void);
void own_buffers(void);
void client_arrays(void);
void base_vertices(void);
void own_textures(void);
void instanced(void);
void own_uniforms(void);
