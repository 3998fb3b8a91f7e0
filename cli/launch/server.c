#include "launch/server.h"

#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli.h"
#include "launch/thread.h"
#include "runtime/sockets.h"
#include "system/session.h"

enum {
    REQUEST_TIMEOUT_MS = 2000 /* less than callers wait, so that a stopped one fails no other */
};

struct server {
    int socket, memory;
    pthread_t thread;
    bool saw_nested;
    char control_folder[PATH_MAX];
};

static void answer(struct server *server, int connection)
{
    struct ucred peer;
    char request;
    if (!fips_socket_peer(connection, &peer) ||
        poll(&(struct pollfd){.fd = connection, .events = POLLIN}, 1, REQUEST_TIMEOUT_MS) <= 0 ||
        recv(connection, &request, 1, MSG_DONTWAIT) != 1)
        return;
    uint32_t pid = (uint32_t)peer.pid; /* 0 if it is in a PID namespace beside ours */
    int listener = request == FIPS_ASK_LISTENER && pid
                       ? fips_socket_publish(server->control_folder, pid, &(const char *){NULL})
                       : -1;
    server->saw_nested |= request == FIPS_TELL_NESTED;
    fips_socket_reply(connection, pid, request == FIPS_ASK_MEMORY ? server->memory : listener);
    if (listener >= 0)
        close(listener);
}

static void *serve(void *data)
{
    struct server *server = data;
    for (;;) {
        struct pollfd waiting = {.fd = server->socket, .events = POLLIN};
        poll(&waiting, 1, -1);
        if (waiting.revents & ~POLLIN)
            return NULL;
        int connection = accept4(server->socket, NULL, NULL, SOCK_CLOEXEC);
        if (connection >= 0) {
            answer(server, connection);
            close(connection);
        }
    }
}

struct server *server_start(const char *folder, int memory)
{
    int fd = folder ? fips_socket_publish(folder, FIPS_LAUNCHER_SOCKET, &(const char *){NULL}) : -1;
    if (fd < 0)
        return NULL;
    struct server *server = must(calloc(1, sizeof *server));
    server->socket = fd;
    server->memory = memory;
    fips_sockets_folder(server->control_folder);
    if (thread_start(&server->thread, serve, server))
        return server;
    close(fd);
    free(server);
    return NULL;
}

bool server_stop(struct server *server)
{
    if (!server)
        return false;
    shutdown(server->socket, SHUT_RDWR);
    pthread_join(server->thread, NULL);
    close(server->socket);
    bool saw_nested = server->saw_nested;
    free(server);
    return saw_nested;
}
