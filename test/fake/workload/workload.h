/* What the scenarios share. */
#pragma once

#include "fake.h"

#define US(count) (UINT64_C(1000) * (count))
#define MS(count) (UINT64_C(1000000) * (count))
#define LENGTH(array) (sizeof(array) / sizeof *(array))

/* Ends the run with a failure unless the condition holds. */
#define EXPECT(condition) ((condition) ? (void)0 : fail(__FILE__, __LINE__, #condition))
_Noreturn void fail(const char *file, int line, const char *condition);

/* options.c: the NAME=VALUE arguments. For the main thread only. */
void options_init(char **arguments);
const char *text_option(const char *name, const char *fallback);
uint64_t option(const char *name, uint64_t fallback);
/* An argument that nothing asked for, or NULL. */
const char *unused_option(void);

/* scene.c: short forms of common calls. */
EGLDisplay display(void);
/* `api` is compat, core or gles; `version` is 10 * major + minor, or 0 for the newest. */
EGLContext create_context(const char *api, int version, EGLContext share);
void make_current(EGLContext context);
GLuint create_program(void);
GLuint create_buffer(void);
GLint get_integer(GLenum what);
void draw(uint64_t gpu_ns);
void draw_with(GLuint program, uint64_t gpu_ns);
void swap(void);

/* game.c: the parts of a program whose calls cost what a game's do. */
/* Of a call, and of the program in a frame. The options `call_ns` and `program_ns` come first. */
void set_cpu_costs(uint64_t usual_call_ns, uint64_t usual_program_ns);
/* Starts the scene "play", and returns its length: the option `frames`, else `usual`. */
uint64_t start_play(uint64_t usual);
/* A linked program with a label, and with sources that follow from the label. */
GLuint labelled_program(const char *label);
void fill(GLuint program, uint64_t gpu_ns, unsigned times);
/* The program's own work for one frame, or one of so many equal parts of it. */
void think(void);
void think_in_part(unsigned parts);
/* Thinks, and swaps. */
void present(void);

struct target {
    GLuint framebuffer, texture;
};

/* These leave what they create bound. */
GLuint create_texture(GLsizei side);
struct target create_target(GLsizei side);
void delete_target(struct target target);

/* truth.c: what really happened, as JSON Lines on stdout. */
void start_run(void);
void log_frames(void);
/* Ends the scene so far, if any. */
void start_scene(const char *name);
void note_frame_end(void);
void print_fact(const char *name, uint64_t value);
void print_truth(void);

/* Each scenario starts in a current context, and is followed by a glFinish there if it is still
 * current. */
void scenario_plain(void);
void scenario_ramp(void);
void scenario_sleep_between_draws(void);
void scenario_no_swap(void);
void scenario_paced(void);
void scenario_disjoint(void);
void scenario_idle_disjoint(void);
void scenario_own_timer(void);
void scenario_frame_ends_in_query(void);
void scenario_multiview(void);
void scenario_picked_name(void);
void scenario_query_buffer(void);
void scenario_lists(void);
void scenario_listed_query(void);
void scenario_unbalanced_list(void);
void scenario_primitives(void);
void scenario_uploads(void);
void scenario_many_frames(void);
void scenario_many_programs(void);
void scenario_same_program(void);
void scenario_same_target(void);
void scenario_many_contexts(void);
void scenario_many_draws(void);
void scenario_trimmed_heap(void);
void scenario_random_in_turns(void);
void scenario_random_at_once(void);
void scenario_misuse(void);
void scenario_groups(void);
void scenario_numbered_groups(void);
void scenario_deep_groups(void);
void scenario_passes(void);
void scenario_sites(void);
void scenario_deep_stack(void);
void scenario_hitch(void);
void scenario_expensive_calls(void);
void scenario_preempted(void);
void scenario_spread(void);
void scenario_balance(void);
void scenario_vendor_counters(void);
void scenario_numbered_passes(void);
void scenario_killed(void);
void scenario_two_windows(void);
void scenario_new_context(void);
void scenario_limiter(void);
void scenario_gpu_spike(void);
void scenario_upload_waits(void);
void scenario_blit_waits(void);
void scenario_loading(void);
void scenario_pause_then_play(void);
void scenario_numbered_group(void);
void scenario_temporary_target(void);
void scenario_one_in_four(void);
void scenario_goes_offscreen(void);
void scenario_gpu_bound(void);
void scenario_cpu_bound(void);
void scenario_driver_bound(void);
void scenario_vsync(void);
void scenario_uncapped(void);
void scenario_rare_draw(void);
void scenario_many_spans(void);
void scenario_dynamic_resolution(void);
void scenario_heavy_tail(void);
void scenario_periodic(void);
void scenario_quarters(void);
void scenario_objects(void);
void scenario_copies(void);
void scenario_compute(void);
void scenario_starved(void);
void scenario_probe_compute(void);
void scenario_probe_spans(void);
void scenario_probe_latency(void);
void scenario_probe_fence(void);
void scenario_probe_clocks(void);
