/* Where runs listen, and who may talk to them. The library and the command share this. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/socket.h>

enum {
    FIPS_MAX_REQUEST_BYTES = 4200, /* a verb and the longest list of names */
    FIPS_MAX_MARK_BYTES = 255,
    FIPS_WAITING_CONNECTIONS = 128
};

/* This user's folder of sockets, by the environment. It need not exist. */
void fips_sockets_folder(char folder[PATH_MAX]);

/* Why the folder is not to be trusted, or NULL. */
const char *fips_sockets_objection(const char *folder);

/* False if it is too long. */
bool fips_socket_path(char path[PATH_MAX], const char *folder, uint32_t pid);

/* Makes and checks the folder, and listens there. Returns a non-blocking, close-on-exec socket, or
 * -1 with the reason in `why`. */
int fips_socket_publish(const char *folder, uint32_t pid, const char **why);

/* Returns such a socket, or -1 with errno set. */
int fips_socket_connect(const char *folder, uint32_t pid);

/* Removes the sockets that nobody listens on, and tells `found`, if any, of the others. */
void fips_sockets_sweep(const char *folder, void (*found)(void *data, uint32_t pid), void *data);

/* Sends a number with a descriptor, or with none for -1. Never waits. */
void fips_socket_reply(int connection, uint32_t number, int fd);

/* Sends one byte, and waits a few seconds at most for such a reply. Returns its descriptor,
 * close-on-exec, or -1. `number` is 0 without a reply. */
int fips_socket_ask(const char *folder, uint32_t pid, char request, uint32_t *number);

/* The process at the other end, unless it is another user's. */
bool fips_socket_peer(int fd, struct ucred *peer);
