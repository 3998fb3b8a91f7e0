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

bool fips_is_same_file(const char *path, const char *other_path)
{
    struct stat one, other;
    return stat(path, &one) == 0 && stat(other_path, &other) == 0 && S_ISREG(one.st_mode) &&
           one.st_dev == other.st_dev && one.st_ino == other.st_ino;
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
                      !fips_file_begins_as_run(real);
    return is_program ? "it is executable" : NULL;
}

/* A name for an open descriptor would follow the file wherever it moved, so it is appended to. */
static bool holds_something(const char *path, struct stat *status, char real[PATH_MAX])
{
    return !begins(path, "/dev/std") && !begins(path, "/dev/fd/") && !begins(path, "/proc/") &&
           stat(path, status) == 0 && S_ISREG(status->st_mode) && status->st_size &&
           realpath(path, real);
}

bool fips_old_file_name(const char *path, char old[PATH_MAX])
{
    char real[PATH_MAX];
    return holds_something(path, &(struct stat){0}, real) && !fips_file_is_only_a_header(real) &&
           snprintf(old, PATH_MAX, "%s.old", real) < PATH_MAX;
}

bool fips_output_replaces(const char *output, const char *input)
{
    char old[PATH_MAX];
    return fips_is_same_file(output, input) ||
           (fips_old_file_name(output, old) && fips_is_same_file(old, input));
}

bool fips_file_is_locked(const char *path)
{
    struct stat status;
    int fd =
        stat(path, &status) == 0 && S_ISREG(status.st_mode) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    bool is_locked = fd >= 0 && flock(fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    if (fd >= 0)
        close(fd);
    return is_locked;
}

/* Frees the name FILE.old. False on failure. */
static bool vacate(const char *old, enum fips_output_kind kind)
{
    struct stat status;
    if (lstat(old, &status) != 0)
        return true;
    if (S_ISREG(status.st_mode) && !fips_file_is_locked(old) && fips_file_is_ours(old, kind))
        return unlink(old) == 0;
    if (S_ISDIR(status.st_mode))
        return false;
    char numbered[PATH_MAX + 32];
    unsigned number = 0;
    do
        snprintf(numbered, sizeof numbered, "%s.%u", old, ++number);
    while (lstat(numbered, &status) == 0);
    return rename(old, numbered) == 0;
}

const char *fips_old_file_keep(const char *path, enum fips_output_kind kind)
{
    struct stat status;
    char real[PATH_MAX], old[PATH_MAX];
    if (!holds_something(path, &status, real))
        return NULL;
    if (fips_old_file_name(path, old) && vacate(old, kind) && rename(real, old) == 0) {
        mode_t mode = status.st_mode & 0666;
        int fd = open(real, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (fd >= 0) {
            fchmod(fd, mode);
            close(fd);
        }
        return NULL;
    }
    /* It cannot be moved, as in a read-only folder. Or it is of a run that recorded nothing, and
     * must not push a real capture out of FILE.old. */
    if (!fips_file_is_only_a_header(real) && !fips_file_is_ours(real, kind))
        return "it may not be an earlier output, and cannot be renamed to .old";
    fips_file_unseal(real, kind);
    return truncate(real, 0) == 0 ? NULL : strerror(errno);
}
