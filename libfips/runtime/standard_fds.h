/* A new descriptor takes the lowest free number. If standard input, output or error is closed, a
 * file of ours would take its place, and get whatever is printed. */
#pragma once

/* Puts a placeholder at each of the three numbers that is free. Reading or writing it fails as it
 * would have, and exec closes it. Returns a bit for each. */
unsigned fips_standard_fds_reserve(void);

/* Closes the placeholders, unless another thread has put a file of its own there. */
void fips_standard_fds_release(unsigned reserved);
