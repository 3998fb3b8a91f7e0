/* Usage: cpu-game CASE [simulated] */
#include "cases.h"
#include "game.h"

CASES_MAIN(CASE(looks_up_uniforms), CASE(sets_state), CASE(rewrites_a_buffer), CASE(draws_sprites),
           CASE(draws_immediately), CASE(passes_arguments), CASE(collects_garbage),
           CASE(starts_late), CASE(runs_jit_code), CASE(waits_for_a_file), CASE(has_regions),
           CASE(has_other_regions), CASE(draws_sprites_by_unit), CASE(overstates_an_array),
           CASE(lowers_its_detail), CASE(stops_the_launcher), CASE(keeps_threads_busy))
