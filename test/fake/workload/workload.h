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

/* truth.c: what really happened, as JSON Lines on stdout. */
void log_frames(void);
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
void scenario_many_contexts(void);
void scenario_many_draws(void);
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
void scenario_dear_calls(void);
void scenario_spread(void);
void scenario_balance(void);
void scenario_vendor_counters(void);
void scenario_numbered_passes(void);
void scenario_killed(void);
