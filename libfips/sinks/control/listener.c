#include "sinks/control/listener.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "runtime/messages.h"
#include "runtime/sockets.h"
#include "runtime/standard_fds.h"
#include "system/session.h"

static struct fips_channel adopt(int fd)
{
    if (fd < 0)
        return (struct fips_channel){.fd = -1};
    struct fips_channel channel = fips_channel_duplicate(fd);
    close(fd);
    return channel;
}

/* A container hides the folder where fips ctl looks, so the launcher makes our socket there. */
static void listen_through_launcher(struct fips_listener *listener)
{
    uint32_t pid;
    listener->outer =
        adopt(fips_socket_ask(listener->run_folder, FIPS_LAUNCHER_SOCKET, FIPS_ASK_LISTENER, &pid));
    if (listener->outer.fd < 0)
        return;
    /* Clients are told the process id of whoever called listen() last. */
    listen(listener->outer.fd, FIPS_WAITING_CONNECTIONS);
    if (fips_socket_path(listener->path, listener->folder, pid) &&
        access(listener->path, F_OK) == 0) {
        listener->socket = listener->outer;
        listener->outer.fd = -1;
    }
}

static void listen_or_warn(struct fips_listener *listener)
{
    fips_listener_forget(listener);
    listen_through_launcher(listener);
    if (listener->socket.fd >= 0)
        return;
    const char *why;
    uint32_t pid = (uint32_t)getpid();
    fips_socket_path(listener->path, listener->folder, pid);
    listener->socket = adopt(fips_socket_publish(listener->folder, pid, &why));
    if (listener->socket.fd < 0 && listener->outer.fd < 0)
        fips_warn("cannot listen in %s: %s; 'fips ctl' and 'fips top' will not find this process",
                  listener->folder, why ? why : strerror(EMFILE));
}

void fips_listener_start(struct fips_listener *listener)
{
    fips_sockets_folder(listener->folder);
    listen_or_warn(listener);
}

static bool was_closed(const struct fips_channel *socket)
{
    return socket->fd >= 0 && !fips_channel_is_ours(socket);
}

void fips_listener_repair(struct fips_listener *listener)
{
    /* After a change of user, the file may be out of our reach and yet there. */
    if (was_closed(&listener->socket) || was_closed(&listener->outer) ||
        (listener->socket.fd >= 0 && access(listener->path, F_OK) != 0 && errno == ENOENT))
        listen_or_warn(listener);
}

static int accept_from(const struct fips_channel *socket)
{
    if (socket->fd < 0 || poll(&(struct pollfd){.fd = socket->fd, .events = POLLIN}, 1, 0) <= 0 ||
        !fips_channel_is_ours(socket))
        return -1;
    unsigned reserved = fips_standard_fds_reserve();
    int fd = accept4(socket->fd, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
    fips_standard_fds_release(reserved);
    return fd;
}

bool fips_listener_accept(struct fips_listener *listener, struct fips_channel *channel)
{
    int fd = accept_from(&listener->socket);
    if (fd < 0 && (fd = accept_from(&listener->outer)) < 0)
        return false;
    *channel = fips_socket_peer(fd, &(struct ucred){0}) ? fips_channel_duplicate(fd)
                                                        : (struct fips_channel){.fd = -1};
    close(fd);
    return true;
}

void fips_listener_forget(struct fips_listener *listener)
{
    fips_channel_close(&listener->socket);
    fips_channel_close(&listener->outer);
}

void fips_listener_stop(struct fips_listener *listener)
{
    if (listener->socket.fd >= 0)
        unlink(listener->path);
    fips_listener_forget(listener);
}
