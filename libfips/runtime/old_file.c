#include "runtime/old_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/util.h"

enum {
    START_BYTES = 512 /* more than a header */
};

static bool begins(const char *text, const char *prefix)
{
    return strstr(text, prefix) == text;
}

bool fips_path_ends_with(const char *path, const char *suffix)
{
    size_t length = strlen(path);
    return length >= strlen(suffix) && strcasecmp(path + length - strlen(suffix), suffix) == 0;
}

bool fips_path_is_compressed(const char *path)
{
    return fips_path_ends_with(path, ".gz") || fips_path_ends_with(path, ".zst");
}

/* Returns the length, which is 0 for an unreadable file. */
static size_t read_start(const char *path, char start[START_BYTES + 1])
{
    memset(start, 0, START_BYTES + 1);
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
    if (fd < 0)
        return 0;
    ssize_t length = pread(fd, start, START_BYTES, 0);
    close(fd);
    return length < 0 ? 0 : (size_t)length;
}

static enum fips_output_kind kind_of(const char *path)
{
    char start[START_BYTES + 1];
    read_start(path, start);
    bool is_compressed = begins(start, "\x1f\x8b") || begins(start, "\x28\xb5\x2f\xfd");
    return begins(start, FIPS_CAPTURE_START) || begins(start, FIPS_USAGE_START) ||
                   (is_compressed && !strstr(path, ".tar."))
               ? FIPS_OUTPUT_RUN
               : FIPS_OUTPUT_REPORT;
}

bool fips_is_only_a_header(const char *path)
{
    char start[START_BYTES + 1];
    size_t length = read_start(path, start);
    const char *end = begins(start, FIPS_CAPTURE_START) ? start
                      : begins(start, FIPS_USAGE_START) ? strstr(start, "# run ")
                                                        : NULL;
    return end && length < START_BYTES && strchr(end, '\n') == start + length - 1;
}

/* On FAT, NTFS and SMB every file is executable, so the mode alone does not tell. */
static bool is_named_as_data(const char *path)
{
    static const char *const suffixes[] = {".jsonl", ".json", ".dat",    ".tsv", ".csv", ".txt",
                                           ".html",  ".md",   ".folded", ".gz",  ".zst"};
    for (size_t i = 0; i < FIPS_COUNT(suffixes); i++)
        if (fips_path_ends_with(path, suffixes[i]))
            return true;
    return false;
}

const char *fips_output_objection(const char *path)
{
    struct stat status;
    char real[PATH_MAX];
    if (stat(path, &status) != 0)
        return NULL;
    if (S_ISDIR(status.st_mode))
        return "it is a directory";
    bool is_program = S_ISREG(status.st_mode) && status.st_mode & (S_IXUSR | S_IXGRP | S_IXOTH) &&
                      realpath(path, real) && !is_named_as_data(real) &&
                      kind_of(real) != FIPS_OUTPUT_RUN;
    return is_program ? "it is executable" : NULL;
}

/* A name for an open descriptor would follow the file wherever it moved. */
static bool names_a_descriptor(const char *path)
{
    return begins(path, "/dev/std") || begins(path, "/dev/fd/") || begins(path, "/proc/");
}

static bool holds_something(const char *path, struct stat *status, char real[PATH_MAX])
{
    return stat(path, status) == 0 && S_ISREG(status->st_mode) && status->st_size &&
           !names_a_descriptor(path) && !fips_is_only_a_header(path) && realpath(path, real);
}

bool fips_old_file_name(const char *path, char old[PATH_MAX])
{
    char real[PATH_MAX];
    return holds_something(path, &(struct stat){0}, real) &&
           snprintf(old, PATH_MAX, "%s.old", real) < PATH_MAX;
}

static bool is_being_written(const char *path)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
    bool is_locked = fd >= 0 && flock(fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    if (fd >= 0)
        close(fd);
    return is_locked;
}

/* A slip that is repeated would otherwise replace the only copy. False on failure. */
static bool spare(const char *old, enum fips_output_kind kind)
{
    struct stat status;
    if (lstat(old, &status) != 0 ||
        (S_ISREG(status.st_mode) && (!status.st_size || kind_of(old) == kind)))
        return true;
    char numbered[PATH_MAX + 32];
    unsigned number = 0;
    do
        snprintf(numbered, sizeof numbered, "%s.%u", old, ++number);
    while (lstat(numbered, &status) == 0);
    return rename(old, numbered) == 0;
}

const char *fips_old_file_keep(const char *path, enum fips_output_kind kind)
{
    struct stat status, old_status;
    char real[PATH_MAX], old[PATH_MAX + 8];
    if (!holds_something(path, &status, real))
        return NULL;
    snprintf(old, sizeof old, "%s.old", real);
    if (kind == FIPS_OUTPUT_REPORT && kind_of(real) == FIPS_OUTPUT_RUN && is_being_written(real))
        return "a run is writing it";
    bool has_old = lstat(old, &old_status) == 0;
    /* rename() does nothing for two links to one file. */
    bool is_kept =
        has_old && old_status.st_dev == status.st_dev && old_status.st_ino == status.st_ino;
    if (has_old && S_ISDIR(old_status.st_mode))
        return "a directory has the .old name that it would be kept under";
    if (has_old && !is_kept && S_ISREG(old_status.st_mode) && is_being_written(old))
        return "a run is writing the .old file that it would be kept as";
    if (is_kept ? unlink(real) != 0 : !spare(old, kind) || rename(real, old) != 0) {
        /* In a read-only folder, or mounted by itself, an output can only be overwritten. */
        return kind_of(real) == kind ? NULL
                                     : "it is not an earlier output, and cannot be renamed to .old";
    }
    mode_t mode = status.st_mode & 0666;
    int fd = open(real, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (fd >= 0) {
        fchmod(fd, mode);
        close(fd);
    }
    return NULL;
}
