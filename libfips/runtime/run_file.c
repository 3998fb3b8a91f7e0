#include "runtime/run_file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "records/vocabulary.h"
#include "runtime/old_file.h"
#include "runtime/standard_fds.h"

enum {
    OPEN_TRIES = 8,
    LOCK_TRIES = 3000, /* the holder may be reading a long FILE.old, to see if it is ours */
    LOCK_PAUSE_US = 1000,
    MAX_HEADER_BYTES = 512
};

static int open_high(struct fips_channel *channel, const char *path, int flags)
{
    unsigned reserved = fips_standard_fds_reserve();
    int fd = open(path, flags | O_RDWR | O_APPEND | O_CLOEXEC | O_NOCTTY | O_NONBLOCK, 0666);
    *channel = fd < 0 ? (struct fips_channel){.fd = -1} : fips_channel_duplicate(fd);
    int error = channel->fd < 0 ? errno : 0;
    if (fd >= 0)
        close(fd);
    fips_standard_fds_release(reserved);
    return error;
}

static bool starts_with(int fd, const struct fips_text *header)
{
    char start[MAX_HEADER_BYTES];
    return header->length && pread(fd, start, sizeof start, 0) >= (ssize_t)header->length &&
           memcmp(start, header->bytes, header->length) == 0;
}

static bool still_names(const char *path, const struct fips_channel *channel)
{
    struct stat status;
    return stat(path, &status) == 0 && status.st_dev == channel->device &&
           status.st_ino == channel->inode;
}

static const char *describe(int error)
{
    return error ? strerror(error) : NULL;
}

/* False if someone keeps an exclusive lock. */
static bool lock_shared(int fd)
{
    for (int i = 0; i < LOCK_TRIES; i++, usleep(LOCK_PAUSE_US))
        if (flock(fd, LOCK_SH | LOCK_NB) == 0 || errno != EWOULDBLOCK)
            return true;
    return false;
}

/* Every writer holds a shared lock, so whoever gets the exclusive one is alone. Leaves a file alone
 * that has been moved meanwhile, by us or by another process. */
static const char *join(struct fips_channel *channel, const char *path,
                        const struct fips_text *header, bool *in_use)
{
    if (channel->has_reader)
        return describe(fips_channel_write(channel, header));

    const char *why = NULL;
    bool alone = flock(channel->fd, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
    if (alone && still_names(path, channel) && !starts_with(channel->fd, header)) {
        why = fips_old_file_keep(path, FIPS_OUTPUT_RUN);
        if (!why && still_names(path, channel))
            why = describe(fips_channel_write(channel, header));
    }
    bool has_lock = lock_shared(channel->fd);
    *in_use = !alone && !starts_with(channel->fd, header);
    if (*in_use && still_names(path, channel) && (!has_lock || !fips_file_begins_as_run(path)) &&
        lseek(channel->fd, 0, SEEK_END))
        return "another program has locked it";
    return why;
}

const char *fips_run_file_open(struct fips_channel *channel, const char *path,
                               const struct fips_text *header, bool *in_use)
{
    *channel = (struct fips_channel){.fd = -1};
    *in_use = false;
    const char *why = header->failed           ? strerror(ENOMEM)
                      : strcmp(path, "-") == 0 ? "only the fips command writes to standard output"
                                               : fips_output_objection(path);
    for (int i = 0; !why && i < OPEN_TRIES; i++) {
        why = describe(open_high(channel, path, O_CREAT));
        if (!why)
            why = join(channel, path, header, in_use);
        if (!why && still_names(path, channel))
            return NULL;
        fips_channel_close(channel);
    }
    return why ? why : "other runs keep replacing it";
}

bool fips_run_file_is_of(const char *path, const char *run)
{
    char start[MAX_HEADER_BYTES];
    struct fips_channel file;
    if (!*run || open_high(&file, path, 0))
        return false;
    ssize_t length = pread(file.fd, start, sizeof start, 0);
    fips_channel_close(&file);
    return length > 0 && memmem(start, (size_t)length, run, strlen(run));
}

const char *fips_capture_file_open(struct fips_channel *channel, const char *path, const char *run,
                                   bool *in_use)
{
    struct fips_text header = {0};
    fips_text_format(&header, FIPS_CAPTURE_START ",\"version\":%d,\"run\":", FIPS_CAPTURE_VERSION);
    fips_text_json(&header, run, strnlen(run, 64));
    fips_text_add(&header, "}\n");
    const char *why = fips_run_file_open(channel, path, &header, in_use);
    fips_text_free(&header);
    return why;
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
