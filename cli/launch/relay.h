/* An output named "-". The processes append to a file as ever, so a slow reader never holds up a
 * frame, and a thread copies that file to standard output as it grows. */
#pragma once

struct relay;

/* Takes standard output for itself: the program's goes to stderr. NULL after a complaint. */
struct relay *relay_start(int file);

/* Copies what is left. Accepts NULL. */
void relay_stop(struct relay *relay);
