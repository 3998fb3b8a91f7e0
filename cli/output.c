#include "output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli.h"
#include "runtime/old_file.h"

/* The seal covers the bytes that we wrote, so it proves nothing about a file that has others too.
 */
struct output_file {
    int fd;
    uint64_t checksum;
};

bool write_all(int fd, const char *bytes, size_t length)
{
    for (ssize_t written; length; bytes += written, length -= (size_t)written)
        if ((written = write(fd, bytes, length)) < 0)
            return false;
    return true;
}

static ssize_t write_file(void *data, const char *bytes, size_t length)
{
    struct output_file *file = data;
    file->checksum = fips_hash(file->checksum, bytes, length);
    return write_all(file->fd, bytes, length) ? (ssize_t)length : 0;
}

static int close_file(void *data)
{
    struct output_file file = *(struct output_file *)data;
    int error = errno; /* of a write that failed */
    free(data);
    fips_file_seal(file.fd, FIPS_OUTPUT_REPORT, file.checksum);
    errno = error;
    return close(file.fd);
}

FILE *output_open(const char *path)
{
    if (!path || is_dash(path))
        return stdout;
    const char *why = fips_output_objection(path);
    if (!why && fips_file_is_locked(path))
        why =
            fips_file_begins_as_run(path) ? "a run is writing it" : "another program has locked it";
    /* Moving a read-only file aside would get round its mode. */
    if (!why && access(path, W_OK) == 0)
        why = fips_old_file_keep(path, FIPS_OUTPUT_REPORT);
    int fd = why ? -1 : open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NOCTTY, 0666);
    if (fd < 0) {
        complain("cannot write %s: %s", path, why ? why : strerror(errno));
        return NULL;
    }
    struct output_file *file = must(malloc(sizeof *file));
    *file = (struct output_file){fd, FIPS_HASH_START};
    return must(
        fopencookie(file, "w", (cookie_io_functions_t){.write = write_file, .close = close_file}));
}

bool output_close(FILE *out, const char *path)
{
    bool failed = ferror(out);
    failed |= fclose(out) != 0;
    if (failed)
        complain("cannot write %s: %s", path && !is_dash(path) ? path : "the output",
                 strerror(errno));
    return !failed;
}

bool would_replace(const char *output, const char *input)
{
    return fips_output_replaces(!output || is_dash(output) ? "/dev/stdout" : output,
                                is_dash(input) ? "/dev/stdin" : input);
}
