/* An output named "-". The processes append to a file as ever, so a slow reader never holds up a
 * frame, and a thread copies that file to standard output as it grows. */
#pragma once

#include <stdbool.h>

struct relay;

/* Takes standard output for itself: the program's goes to stderr. NULL after a complaint. */
struct relay *relay_start(int file);

/* Copies what is left. Accepts NULL. False after a complaint, if some was lost. A reader that has
 * left, as head does, wanted no more, so that is no failure. */
bool relay_stop(struct relay *relay);
