/* The launcher's side of system/session.h. */
#pragma once

#include "system/session.h"

struct session {
    char run[64];
    int fd;
    char *folder; /* see run_folder.h; may be NULL */
    struct server *server;
    bool saw_nested;             /* the program started another fips; known once closed */
    struct fips_session *header; /* NULL if it could not be made: processes then report alone */
};

/* Gives the run an id, its shared memory and its folder, and exports them in the environment. */
void session_create(struct session *session);

/* Admits no more processes. Returns how many slots are taken. */
uint32_t session_close(struct session *session);

void session_destroy(struct session *session);
