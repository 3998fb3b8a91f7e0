#include "cases.h"
#include "list.h"

CASES_MAIN(CASE(every_kind), CASE(labelled), CASE(fixed_function), CASE(streamed), CASE(own_arrays),
           CASE(own_buffers), CASE(client_arrays), CASE(base_vertices), CASE(own_textures),
           CASE(instanced), CASE(own_uniforms), CASE(first_panel), CASE(middle_panel),
           CASE(last_panel), CASE(wandering_panel), CASE(large_panel))
