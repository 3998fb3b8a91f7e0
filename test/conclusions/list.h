/* The cases. verdicts.py holds what is true of each. */
#ifndef CONCLUSIONS_LIST_H
#define CONCLUSIONS_LIST_H

/* rates.c */
void two_windows(void);
void three_windows(void);
void goes_offscreen(void);
void goes_to_readback(void);

/* limits.c */
void limiter(void);
void poll_limiter(void);
void busy_program(void);
void busy_driver(void);
void many_vertices(void);

/* hitches.c */
void gpu_spike(void);
void upload_waits(void);
void readback_waits(void);
void blit_waits(void);
void cpu_spike(void);
void sleep_spike(void);
void compile_spike(void);
void upload_spike(void);

/* scenes.c */
void loading(void);
void pause_then_play(void);
void two_levels(void);

/* shares.c */
void new_context(void);
void relink(void);
void numbered_group(void);
void nested_groups(void);
void temporary_target(void);
void dynamic_resolution(void);
void one_in_four(void);
void rare_draw(void);
void compute_after_draw(void);

/* pacing.c */
void capped(void);
void capped_oddly(void);
void capped_collector(void);
void dropping_video(void);
void typing(void);
void scrolling(void);
void stalls_in_play(void);
void stopped(void);

/* waits.c */
void polls_fence(void);
void polls_status(void);
void polls_query(void);
void takes_turns(void);
void game_thread(void);
void capped_game_thread(void);
void capped_beside_spinner(void);
void loader_thread(void);

/* growth.c */
void leaks_textures(void);
void streams_textures(void);
void fills_a_cache(void);
void gathers_particles(void);
void links_every_frame(void);
void benchmark(void);

#endif
