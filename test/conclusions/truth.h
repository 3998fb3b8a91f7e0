/* The program's own clock, and its record of what it did. */
#ifndef CONCLUSIONS_TRUTH_H
#define CONCLUSIONS_TRUTH_H

double now_ms(void);
void sleep_ms(double ms);

/* Blocks as an event loop does while no input comes. That is counted as idle time. */
void await_input_ms(int ms);

/* Sleeps until a period after the last deadline, as a frame limiter does. */
void hold_rate(double fps);

/* Runs for so much of this thread's CPU time. */
void burn_ms(double ms);

void end_frame(void);

/* The printed frame rate is that of the frames between these. Without them it is the whole run's.
 * Either way the first frame is left out, since it compiles. */
void start_main_scene(void);
void end_main_scene(void);

/* Records that this frame is made long on purpose. */
void plant_hitch(void);

/* One line of JSON. */
void print_truth(void);

#endif
