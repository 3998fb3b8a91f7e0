#include "runtime/authorship.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "base/util.h"

enum {
    PIECE_BYTES = 4096, /* more than a header, or a line of the monitor's */
    USAGE_TABS = 14
};

static const char *const seal_names[] = {
    [FIPS_OUTPUT_RUN] = "user.fips.run", [FIPS_OUTPUT_REPORT] = "user.fips.report"};

/* NULL for a link to nothing, a folder, a device or a pipe, where even opening has effects. */
static FILE *open_regular(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "re") : NULL;
}

/* Whether the next line, or the start of a long one, matches a scanf pattern that ends in %n. */
static bool next_matches(FILE *file, char piece[PIECE_BYTES], const char *pattern)
{
    int length = 0;
    return fgets(piece, PIECE_BYTES, file) && sscanf(piece, pattern, &length) == 0 && length;
}

static bool has_ending(const char *text, const char *ending)
{
    size_t length = strlen(text);
    return length >= strlen(ending) && strcmp(text + length - strlen(ending), ending) == 0;
}

static bool read_capture_record(FILE *file)
{
    char piece[PIECE_BYTES];
    if (!next_matches(file, piece, "{\"type\":\"%*[^\"]\",\"stream\":%*u%n"))
        return false;
    char before = '\0';
    while (strlen(piece) == PIECE_BYTES - 1 && !has_ending(piece, "\n")) {
        before = piece[PIECE_BYTES - 2];
        if (!fgets(piece, PIECE_BYTES, file))
            return false;
    }
    return *piece == '\n' ? before == '}' : has_ending(piece, "}\n");
}

static bool read_usage_record(FILE *file)
{
    char piece[PIECE_BYTES];
    if (!next_matches(file, piece, "%*u.%*u%n"))
        return false;
    size_t tabs = 0;
    for (const char *at = piece; (at = strchr(at, '\t')); at++)
        tabs++;
    const char *pid = strrchr(piece, '\t');
    return tabs == USAGE_TABS && strcmp(pid + 1 + strspn(pid + 1, "0123456789"), "\n") == 0;
}

static bool is_at_end(FILE *file)
{
    return ungetc(getc(file), file) == EOF && !ferror(file);
}

/* Whether the file is a run's header, followed by no more than `most` records and nothing else. */
static bool holds_only_records(FILE *file, uint64_t most)
{
    char piece[PIECE_BYTES] = "";
    bool is_capture = next_matches(file, piece, FIPS_CAPTURE_START ",\"version\":%*u%n") &&
                      has_ending(piece, "}\n");
    if (!is_capture && (strncmp(piece, FIPS_USAGE_START, strlen(FIPS_USAGE_START)) != 0 ||
                        !has_ending(piece, "\tpid\n") || !next_matches(file, piece, "# run%n")))
        return false;
    for (; !is_at_end(file); most--)
        if (!most || !(is_capture ? read_capture_record(file) : read_usage_record(file)))
            return false;
    return true;
}

bool fips_file_is_ours(const char *path, enum fips_output_kind kind)
{
    FILE *file = open_regular(path);
    if (!file)
        return false;
    uint64_t seal;
    bool is_ours = fgetxattr(fileno(file), seal_names[kind], &seal, sizeof seal) == sizeof seal
                       ? seal == fips_file_checksum(fileno(file))
                       : kind == FIPS_OUTPUT_RUN && holds_only_records(file, UINT64_MAX);
    fclose(file);
    return is_ours;
}

bool fips_file_is_only_a_header(const char *path)
{
    FILE *file = open_regular(path);
    bool is_header = file && holds_only_records(file, 0);
    if (file)
        fclose(file);
    return is_header;
}

bool fips_file_begins_as_run(const char *path)
{
    char start[32] = "";
    FILE *file = open_regular(path);
    bool begins =
        file && fgets(start, sizeof start, file) &&
        (strstr(start, FIPS_CAPTURE_START) == start || strstr(start, FIPS_USAGE_START) == start);
    if (file)
        fclose(file);
    return begins;
}

uint64_t fips_file_checksum(int fd)
{
    char block[2 * PIECE_BYTES];
    uint64_t checksum = FIPS_HASH_START;
    off_t at = 0;
    for (ssize_t length; (length = pread(fd, block, sizeof block, at)) > 0; at += length)
        checksum = fips_hash(checksum, block, (size_t)length);
    return checksum;
}

void fips_file_seal(int fd, enum fips_output_kind kind, uint64_t checksum)
{
    fsetxattr(fd, seal_names[kind], &checksum, sizeof checksum, 0);
}

void fips_file_unseal(const char *path, enum fips_output_kind kind)
{
    removexattr(path, seal_names[kind]);
}
