/* Where runs listen, and who may talk to them. The library and the command share this. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/socket.h>

enum {
    FIPS_MAX_REQUEST_BYTES = 4200, /* a verb and the longest list of names */
    FIPS_MAX_MARK_BYTES = 255
};

/* This user's folder of sockets, by the environment. It need not exist. */
void fips_sockets_folder(char folder[PATH_MAX]);

/* Why the folder is not to be trusted, or NULL. */
const char *fips_sockets_objection(const char *folder);

/* False if it is too long. */
bool fips_socket_path(char path[PATH_MAX], const char *folder, uint32_t pid);

/* These return a non-blocking, close-on-exec socket, or -1 with errno set. */
int fips_socket_listen(const char *folder, uint32_t pid);
int fips_socket_connect(const char *folder, uint32_t pid);

/* Removes the sockets that nobody listens on, and tells `found`, if any, of the others. */
void fips_sockets_sweep(const char *folder, void (*found)(void *data, uint32_t pid), void *data);

/* The process at the other end, unless it is another user's. */
bool fips_socket_peer(int fd, struct ucred *peer);
