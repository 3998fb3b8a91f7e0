#include "runtime/channel.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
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
static bool has_room(struct fips_channel *channel, bool waits)
{
    int wait_ms = waits && !channel->is_stalled ? 500 : 0;
    bool is_full = poll(&(struct pollfd){.fd = channel->fd, .events = POLLOUT}, 1, wait_ms) == 0;
    if (waits || !is_full)
        channel->is_stalled = is_full;
    return !is_full;
}

/* As much as a pipe takes at once. Whole lines, since other processes may write to it too. */
static size_t piece_length(const char *bytes, size_t length)
{
    if (length <= PIPE_BUF)
        return length;
    const char *line_end = memrchr(bytes, '\n', PIPE_BUF);
    return line_end ? (size_t)(line_end + 1 - bytes) : PIPE_BUF;
}

/* Advances `done`. */
static int write_all(struct fips_channel *channel, const struct fips_text *text, bool waits,
                     size_t *done)
{
    while (*done < text->length) {
        const char *bytes = text->bytes + *done;
        size_t length = text->length - *done;
        if (channel->has_reader && !has_room(channel, waits))
            return EAGAIN;
        ssize_t written =
            write(channel->fd, bytes, channel->has_reader ? piece_length(bytes, length) : length);
        if (written < 0 && errno == EINTR)
            continue;
        if (written <= 0)
            return written ? errno : EIO;
        *done += (size_t)written;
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

static int write_quietly(struct fips_channel *channel, const struct fips_text *text, bool waits,
                         size_t *done)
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

    int error = text->failed ? ENOMEM : write_all(channel, text, waits, done);

    int raised = error == EPIPE ? SIGPIPE : error == EFBIG ? SIGXFSZ : 0;
    if (raised && !sigismember(&pending, raised))
        discard_signal(raised);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_setcancelstate(cancel_state, NULL);
    return error;
}

int fips_channel_write(struct fips_channel *channel, const struct fips_text *text)
{
    return write_quietly(channel, text, true, &(size_t){0});
}

int fips_channel_offer(struct fips_channel *channel, struct fips_text *text)
{
    size_t done = 0;
    int error = write_quietly(channel, text, false, &done);
    if (error != EAGAIN) {
        fips_text_clear(text);
        return error;
    }
    if (done) {
        text->length -= done;
        memmove(text->bytes, text->bytes + done, text->length);
        text->bytes[text->length] = '\0';
    }
    return 0;
}
