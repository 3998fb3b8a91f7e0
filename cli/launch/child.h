/* Runs the program so that, to whoever started fips, fips behaves as the program would. */
#pragma once

/* Passes signals on until the program ends. Returns its wait status, or -1 after a complaint. */
int child_run(const char *path, char **argv);

/* Returns the program's exit code, or dies of its signal. */
int child_mirror_status(int status);
