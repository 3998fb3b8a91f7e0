#include "launch/compress.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>
#include <zstd.h>

#include "capture/progress.h"
#include "cli.h"
#include "output.h"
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

struct encoder {
    int fd;
    gzFile gzip; /* one of these two is NULL */
    ZSTD_CCtx *zstd;
};

/* A block of length 0 ends the stream. False with errno set. */
static bool write_zstd(const struct encoder *encoder, const char *block, size_t length)
{
    char packed[64 << 10];
    ZSTD_inBuffer in = {block, length};
    for (size_t left = 1; length ? in.pos < length : left;) {
        ZSTD_outBuffer out = {packed, sizeof packed};
        left =
            ZSTD_compressStream2(encoder->zstd, &out, &in, length ? ZSTD_e_continue : ZSTD_e_end);
        must_succeed(!ZSTD_isError(left));
        if (!write_all(encoder->fd, packed, out.pos))
            return false;
    }
    return true;
}

/* This and the next two return why they failed, or NULL. */
static const char *feed(const struct encoder *encoder, int from, off_t size)
{
    char *block = must(malloc(BLOCK_BYTES));
    struct progress progress;
    progress_init(&progress, "compressed");
    const char *why = NULL;
    for (off_t at = 0; !why && at < size;) {
        ssize_t length = pread(from, block, (size_t)FIPS_MIN(size - at, BLOCK_BYTES), at);
        if (length <= 0)
            why = strerror(length ? errno : EIO);
        else if (encoder->gzip ? !gzwrite(encoder->gzip, block, (unsigned)length)
                               : !write_zstd(encoder, block, (size_t)length))
            why = strerror(errno);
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
    struct encoder encoder = {to};
    if (as_gzip) {
        encoder.gzip = must(gzdopen(fcntl(to, F_DUPFD_CLOEXEC, 0), "w"));
    } else {
        encoder.zstd = must(ZSTD_createCCtx());
        ZSTD_CCtx_setParameter(encoder.zstd, ZSTD_c_checksumFlag, 1);
    }
    const char *why = feed(&encoder, from, size);
    if ((as_gzip ? gzclose(encoder.gzip) != Z_OK : !write_zstd(&encoder, "", 0)) && !why)
        why = strerror(errno);
    ZSTD_freeCCtx(encoder.zstd);
    return why;
}

static const char *replace(int fd, const char *real, bool as_gzip, bool is_ours)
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
    if (!why && is_ours)
        fips_file_seal(to, FIPS_OUTPUT_RUN, fips_file_checksum(to));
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

void compress_file(const struct fips_channel *file, const char *path, bool is_ours)
{
    char *real = realpath(path, NULL);
    struct stat status;
    /* The program may have removed the file, or put another there. */
    if (real && stat(real, &status) == 0 && S_ISREG(status.st_mode) &&
        status.st_dev == file->device && status.st_ino == file->inode) {
        take_interrupt(); /* that one was for the program */
        const char *why = replace(file->fd, real, fips_path_ends_with(path, ".gz"), is_ours);
        if (why)
            complain("warning: cannot compress %s: %s; fips reads it all the same", path, why);
    }
    free(real);
}
