/* The command that a capture was made with, so that its reports can suggest running it again.
 * Arguments can hold secrets, so they are kept in an extended attribute of the file, which stays
 * behind when the capture is sent to someone. */
#pragma once

#include "analysis/advice.h"

/* Does nothing where the file system cannot keep it. */
void command_line_keep(const char *capture, char *const *argv);

/* Sets the program's words if they were kept. For a report that is `to_share`, it does so only if
 * there were no arguments. */
void command_line_recall(const char *capture, bool to_share, struct fips_command_words *words);
