#include "runtime/channel.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

/* Below select()'s limit, and above what shells use for themselves. */
enum {
    HIGH_FD = 900,
    SPARE_FDS = 8
};

struct fips_channel fips_channel_watch(int fd)
{
    struct stat status;
    if (fstat(fd, &status) != 0)
        return (struct fips_channel){.fd = -1};
    return (struct fips_channel){fd, status.st_dev, status.st_ino, !S_ISREG(status.st_mode), false};
}

struct fips_channel fips_channel_duplicate(int fd)
{
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    rlim_t lowest = FIPS_MIN(fips_minus_or_zero(limit.rlim_cur, SPARE_FDS), HIGH_FD);
    return fips_channel_watch(fcntl(fd, F_DUPFD_CLOEXEC, (int)FIPS_MAX(lowest, 3)));
}

bool fips_channel_is_ours(const struct fips_channel *channel)
{
    struct fips_channel now = fips_channel_watch(channel->fd);
    return now.fd >= 0 && now.device == channel->device && now.inode == channel->inode;
}

void fips_channel_close(struct fips_channel *channel)
{
    if (channel->fd > 0 && fips_channel_is_ours(channel))
        close(channel->fd);
    channel->fd = -1;
}

/* A slow reader is waited for briefly. One that has stopped must not stop the program. */
static bool has_room(struct fips_channel *channel)
{
    int wait_ms = channel->is_stalled ? 0 : 500;
    channel->is_stalled =
        poll(&(struct pollfd){.fd = channel->fd, .events = POLLOUT}, 1, wait_ms) == 0;
    return !channel->is_stalled;
}

static int write_all(struct fips_channel *channel, const char *bytes, size_t length)
{
    while (length) {
        if (channel->has_reader && !has_room(channel))
            return EAGAIN;
        ssize_t written =
            write(channel->fd, bytes, channel->has_reader ? FIPS_MIN(length, PIPE_BUF) : length);
        if (written < 0 && errno == EINTR)
            continue;
        if (written <= 0)
            return written ? errno : EIO;
        bytes += written;
        length -= (size_t)written;
    }
    return 0;
}

static void discard_signal(int number)
{
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    sigtimedwait(&only, NULL, &(struct timespec){0});
}

int fips_channel_write(struct fips_channel *channel, const struct fips_text *text)
{
    sigset_t blocked, before, pending;
    sigemptyset(&pending);
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGPIPE);
    sigaddset(&blocked, SIGXFSZ);
    sigaddset(&blocked, SIGTTOU);
    /* A thread cancelled in write() would take the recorder's lock with it. */
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    if (sigismember(&before, SIGPIPE) || sigismember(&before, SIGXFSZ))
        sigpending(&pending);

    int error = text->failed ? ENOMEM : write_all(channel, text->bytes, text->length);

    int raised = error == EPIPE ? SIGPIPE : error == EFBIG ? SIGXFSZ : 0;
    if (raised && !sigismember(&pending, raised))
        discard_signal(raised);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_setcancelstate(cancel_state, NULL);
    return error;
}
