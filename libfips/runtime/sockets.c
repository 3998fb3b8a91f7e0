#include "runtime/sockets.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/clock.h"
#include "runtime/standard_fds.h"

#define SUFFIX ".sock"

enum {
    REPLY_TIMEOUT_MS = 5000
};

static const char *absolute_path_in(const char *variable)
{
    const char *path = getenv(variable);
    return path && *path == '/' ? path : NULL;
}

/* The user's id is in the name because sudo may pass on another's XDG_RUNTIME_DIR. */
void fips_sockets_folder(char folder[PATH_MAX])
{
    const char *parent = absolute_path_in("XDG_RUNTIME_DIR");
    parent = parent ? parent : absolute_path_in("TMPDIR");
    snprintf(folder, PATH_MAX, "%s/fips-%u", parent ? parent : "/tmp", geteuid());
}

const char *fips_sockets_objection(const char *folder)
{
    struct stat status;
    if (lstat(folder, &status) != 0)
        return strerror(errno);
    if (status.st_uid != geteuid())
        return "it belongs to another user";
    if (!S_ISDIR(status.st_mode))
        return "it is a link or a file, not a folder";
    return status.st_mode & (S_IRWXG | S_IRWXO) ? "it is open to others; chmod it to 700" : NULL;
}

bool fips_socket_path(char path[PATH_MAX], const char *folder, uint32_t pid)
{
    return snprintf(path, PATH_MAX, "%s/%" PRIu32 SUFFIX, folder, pid) < PATH_MAX;
}

static int open_socket(const char *folder, uint32_t pid, bool listens)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    const size_t room = sizeof address.sun_path;
    unsigned reserved = fips_standard_fds_reserve();
    int shortcut = -1;
    /* sun_path is far shorter than PATH_MAX, so a long path goes through /proc/self/fd. */
    if ((size_t)snprintf(address.sun_path, room, "%s/%" PRIu32 SUFFIX, folder, pid) >= room) {
        shortcut = open(folder, O_PATH | O_CLOEXEC);
        snprintf(address.sun_path, room, "/proc/self/fd/%d/%" PRIu32 SUFFIX, shortcut, pid);
    }
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    const struct sockaddr *to = (const struct sockaddr *)&address;
    bool failed =
        fd < 0 || (listens ? bind(fd, to, sizeof address) || listen(fd, FIPS_WAITING_CONNECTIONS)
                           : connect(fd, to, sizeof address));
    int error = errno;
    if (shortcut >= 0)
        close(shortcut);
    if (failed && fd >= 0)
        close(fd);
    fips_standard_fds_release(reserved);
    errno = error;
    return failed ? -1 : fd;
}

int fips_socket_publish(const char *folder, uint32_t pid, const char **why)
{
    char path[PATH_MAX];
    *why = !fips_socket_path(path, folder, pid)             ? strerror(ENAMETOOLONG)
           : mkdir(folder, S_IRWXU) != 0 && errno != EEXIST ? strerror(errno)
                                                            : fips_sockets_objection(folder);
    if (*why)
        return -1;
    fips_sockets_sweep(folder, NULL, NULL);
    int fd = open_socket(folder, pid, true);
    if (fd < 0)
        *why = strerror(errno);
    else
        chmod(path, S_IRUSR | S_IWUSR);
    return fd;
}

int fips_socket_connect(const char *folder, uint32_t pid)
{
    return open_socket(folder, pid, false);
}

/* 0 for a name that is not one of ours. */
static uint32_t pid_of(const char *name)
{
    size_t digits = strspn(name, "0123456789");
    bool is_ours = digits < 10 && *name != '0' && strcmp(name + digits, SUFFIX) == 0;
    return is_ours ? (uint32_t)strtoul(name, NULL, 10) : 0;
}

void fips_sockets_sweep(const char *folder, void (*found)(void *data, uint32_t pid), void *data)
{
    DIR *entries = opendir(folder);
    if (!entries)
        return;
    for (const struct dirent *entry; (entry = readdir(entries));) {
        uint32_t pid = pid_of(entry->d_name);
        if (!pid)
            continue;
        int fd = fips_socket_connect(folder, pid);
        /* A program that is drawing nothing lets its queue fill. */
        bool is_alive = fd >= 0 || errno == EAGAIN;
        if (fd >= 0)
            close(fd);
        else if (errno == ECONNREFUSED)
            unlinkat(dirfd(entries), entry->d_name, 0);
        if (is_alive && found)
            found(data, pid);
    }
    closedir(entries);
}

struct reply {
    struct msghdr message;
    struct iovec data;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
};

static struct msghdr *reply_init(struct reply *reply, uint32_t *number)
{
    *reply = (struct reply){.message = {.msg_iov = &reply->data,
                                        .msg_iovlen = 1,
                                        .msg_control = reply->control,
                                        .msg_controllen = sizeof reply->control},
                            .data = {number, sizeof *number}};
    return &reply->message;
}

void fips_socket_reply(int connection, uint32_t number, int fd)
{
    struct reply reply;
    struct msghdr *message = reply_init(&reply, &number);
    struct cmsghdr *rights = (struct cmsghdr *)reply.control;
    rights->cmsg_len = CMSG_LEN(sizeof fd);
    rights->cmsg_level = SOL_SOCKET;
    rights->cmsg_type = SCM_RIGHTS;
    memcpy(CMSG_DATA(rights), &fd, sizeof fd);
    if (fd < 0)
        message->msg_controllen = 0;
    sendmsg(connection, message, MSG_NOSIGNAL | MSG_DONTWAIT);
}

/* The program's own timers may interrupt the wait any number of times. */
static bool await_reply(int connection)
{
    uint64_t deadline_ns = fips_now_ns() + REPLY_TIMEOUT_MS * FIPS_MS;
    while (poll(&(struct pollfd){.fd = connection, .events = POLLIN}, 1, REPLY_TIMEOUT_MS) <= 0)
        if (fips_now_ns() >= deadline_ns)
            return false;
    return true;
}

int fips_socket_ask(const char *folder, uint32_t pid, char request, uint32_t *number)
{
    *number = 0;
    int connection = *folder ? fips_socket_connect(folder, pid) : -1, fd = -1;
    if (connection < 0)
        return -1;
    struct reply reply;
    struct msghdr *message = reply_init(&reply, number);
    unsigned reserved = fips_standard_fds_reserve();
    if (fips_socket_peer(connection, &(struct ucred){0}) &&
        send(connection, &request, 1, MSG_NOSIGNAL) == 1 && await_reply(connection) &&
        recvmsg(connection, message, MSG_CMSG_CLOEXEC) > 0) {
        const struct cmsghdr *rights = CMSG_FIRSTHDR(message);
        if (rights && rights->cmsg_type == SCM_RIGHTS)
            memcpy(&fd, CMSG_DATA(rights), sizeof fd);
    }
    fips_standard_fds_release(reserved);
    close(connection);
    return fd;
}

bool fips_socket_peer(int fd, struct ucred *peer)
{
    socklen_t size = sizeof *peer;
    return getsockopt(fd, SOL_SOCKET, SO_PEERCRED, peer, &size) == 0 && peer->uid == geteuid();
}
