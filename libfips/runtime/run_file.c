#include "runtime/run_file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "model/vocabulary.h"

enum {
    LOCK_TRIES = 100,
    LOCK_PAUSE_US = 1000,
    MAX_HEADER_BYTES = 512
};

static int open_high(struct fips_channel *channel, const char *path, int flags)
{
    int fd = open(path, flags | O_RDWR | O_APPEND | O_CLOEXEC | O_NOCTTY | O_NONBLOCK, 0666);
    *channel = fd < 0 ? (struct fips_channel){.fd = -1} : fips_channel_duplicate(fd);
    int error = channel->fd < 0 ? errno : 0;
    if (fd >= 0)
        close(fd);
    return error;
}

static bool starts_with(int fd, const struct fips_text *header)
{
    char start[MAX_HEADER_BYTES];
    return header->length && pread(fd, start, sizeof start, 0) >= (ssize_t)header->length &&
           memcmp(start, header->bytes, header->length) == 0;
}

/* Every writer holds a shared lock, so whoever gets the exclusive one is alone. */
static int join(struct fips_channel *channel, const struct fips_text *header, bool *in_use)
{
    struct stat status;
    if (fstat(channel->fd, &status) != 0 || !S_ISREG(status.st_mode))
        return fips_channel_write(channel, header);

    int error = 0;
    bool alone = flock(channel->fd, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
    if (alone && !starts_with(channel->fd, header))
        error = ftruncate(channel->fd, 0) ? errno : fips_channel_write(channel, header);
    for (int i = 0;
         i < LOCK_TRIES && flock(channel->fd, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK; i++)
        usleep(LOCK_PAUSE_US);
    *in_use = !alone && !starts_with(channel->fd, header);
    return error;
}

int fips_run_file_open(struct fips_channel *channel, const char *path,
                       const struct fips_text *header, bool *in_use)
{
    *in_use = false;
    int error = open_high(channel, path, O_CREAT);
    if (!error)
        error = header->failed ? ENOMEM : join(channel, header, in_use);
    if (error)
        fips_channel_close(channel);
    return error;
}

int fips_capture_file_open(struct fips_channel *channel, const char *path, const char *run,
                           bool *in_use)
{
    struct fips_text header = {0};
    fips_text_format(&header,
                     "{\"type\":\"capture\",\"version\":%d,\"run\":", FIPS_CAPTURE_VERSION);
    fips_text_json(&header, run, strnlen(run, 64));
    fips_text_add(&header, "}\n");
    int error = fips_run_file_open(channel, path, &header, in_use);
    fips_text_free(&header);
    return error;
}

bool fips_run_file_keep_open(struct fips_channel *channel, const char *path)
{
    if (fips_channel_is_ours(channel))
        return true;
    struct fips_channel again;
    if (open_high(&again, path, 0))
        return false;
    if (again.device != channel->device || again.inode != channel->inode) {
        fips_channel_close(&again);
        return false;
    }
    flock(again.fd, LOCK_SH | LOCK_NB);
    *channel = again;
    return true;
}
