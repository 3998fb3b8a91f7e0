#include "launch/compress.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "capture/progress.h"
#include "cli.h"
#include "runtime/old_file.h"

enum {
    BLOCK_BYTES = 1 << 20
};

static const char still_written[] = "a process of the run is still writing it";

static bool take_interrupt(void)
{
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, SIGINT);
    return sigtimedwait(&only, NULL, &(struct timespec){0}) == SIGINT;
}

static const char *describe(struct archive *archive)
{
    return strerror(archive_errno(archive) > 0 ? archive_errno(archive) : EIO);
}

/* This and the next two return why they failed, or NULL. */
static const char *feed(struct archive *archive, int from, off_t size)
{
    char *block = must(malloc(BLOCK_BYTES));
    struct progress progress;
    progress_init(&progress, "compressed");
    const char *why = NULL;
    for (off_t at = 0; !why && at < size;) {
        ssize_t length = pread(from, block, (size_t)FIPS_MIN(size - at, BLOCK_BYTES), at);
        if (length <= 0)
            why = strerror(length ? errno : EIO);
        else if (archive_write_data(archive, block, (size_t)length) != length)
            why = describe(archive);
        else if (at && take_interrupt())
            why = "interrupted";
        at += length;
        progress_update(&progress, (uint64_t)at, (uint64_t)size);
    }
    progress_clear(&progress);
    free(block);
    return why;
}

static const char *encode(int from, off_t size, int to, bool as_gzip)
{
    struct archive *archive = must(archive_write_new());
    struct archive_entry *entry = must(archive_entry_new());
    archive_entry_set_filetype(entry, AE_IFREG);
    archive_write_add_filter(archive, as_gzip ? ARCHIVE_FILTER_GZIP : ARCHIVE_FILTER_ZSTD);
    archive_write_set_format_raw(archive);
    const char *why = archive_write_open_fd(archive, to) || archive_write_header(archive, entry)
                          ? describe(archive)
                          : feed(archive, from, size);
    if (archive_write_close(archive) != ARCHIVE_OK && !why)
        why = describe(archive);
    archive_entry_free(entry);
    archive_write_free(archive);
    return why;
}

static const char *replace(int fd, const char *real, bool as_gzip)
{
    struct stat before, after;
    if (flock(fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return still_written;
    char *temporary = format_string("%.*s/fips-XXXXXX", (int)(strrchr(real, '/') - real), real);
    int to = fstat(fd, &before) == 0 ? mkostemp(temporary, O_CLOEXEC) : -1;
    if (to < 0) {
        free(temporary);
        return strerror(errno);
    }
    fchmod(to, before.st_mode & 0666);
    const char *why = encode(fd, before.st_size, to, as_gzip);
    /* Without fsync, a power cut could lose both copies. */
    if (!why && (fsync(to) != 0 || stat(real, &after) != 0))
        why = strerror(errno);
    else if (!why && (after.st_ino != before.st_ino || after.st_size != before.st_size))
        why = still_written;
    if (!why && rename(temporary, real) != 0)
        why = strerror(errno);
    if (why)
        unlink(temporary);
    close(to);
    free(temporary);
    return why;
}

void compress_file(const struct fips_channel *file, const char *path)
{
    char *real = realpath(path, NULL);
    struct stat status;
    /* The program may have removed the file, or put another there. */
    if (real && stat(real, &status) == 0 && S_ISREG(status.st_mode) &&
        status.st_dev == file->device && status.st_ino == file->inode) {
        take_interrupt(); /* that one was for the program */
        const char *why = replace(file->fd, real, fips_path_ends_with(path, ".gz"));
        if (why)
            complain("warning: cannot compress %s: %s; fips reads it all the same", path, why);
    }
    free(real);
}
