/* For programs that look for any trace of an experiment. Their frames are all alike, so what they
 * print does not depend on how many there are. */
#pragma once

#include "pictures.h"

/* Switches debug output on, and notes its messages. */
void witness_init(void);

/* Adds to what this frame has seen. */
__attribute__((format(printf, 1, 2))) void note(const char *format, ...);
void note_state(void);
void note_pixels(int width, int height);

/* Prints the frame's notes, unless the last frame's were the same. */
void notes_print(void);

/* Whether fips has written a picture of the labelled shader. True without fips. Fails the program
 * after a minute. */
bool has_picture(const char *label);

/* Puts a #version line for the context before each source. */
GLuint labelled_program(const char *label, const char *vertex, const char *fragment);
