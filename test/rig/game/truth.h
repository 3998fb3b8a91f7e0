/* The game's report: means per frame, from the rig's ledger. */
#ifndef RIG_GAME_TRUTH_H
#define RIG_GAME_TRUTH_H

/* Call between two frames, with the context current. Exits if it is not on the rig. */
void truth_begin(void);

/* Call after each later swap. */
void truth_end_frame(void);

/* One line of JSON, about the frames since truth_begin. */
void truth_print(void);

#endif
