/* A private folder that lasts for one run. It is in /tmp whatever TMPDIR says, because that is what
 * Steam's container shares. */
#pragma once

/* Exports its path in the environment, and clears away those of launchers that were killed. NULL
 * if there can be none: only containers and "-o -" need it. */
char *run_folder_create(void);

/* Removes it with all in it. Accepts NULL. */
void run_folder_destroy(char *folder);
