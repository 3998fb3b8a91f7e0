#include "capture/input.h"

#include <archive.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli.h"

static const char *temporary_folder(void)
{
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : P_tmpdir;
}

static void fail_to_copy(struct input *input)
{
    input->error = format_string("cannot keep a copy in %s for a second reading: %s",
                                 temporary_folder(), strerror(errno));
}

/* tmpfile() ignores TMPDIR, and /tmp may be too small. */
static void begin_copy(struct input *input)
{
    char *path = format_string("%s/fips-XXXXXX", temporary_folder());
    int fd = mkostemp(path, O_CLOEXEC);
    if (fd < 0) {
        fail_to_copy(input);
    } else {
        unlink(path);
        input->copy = must(fdopen(fd, "w+"));
    }
    free(path);
}

static la_ssize_t read_bytes(struct archive *archive, void *data, const void **block)
{
    struct input *input = data;
    size_t wanted = FIPS_MIN(sizeof input->buffer, input->limit - input->position);
    ssize_t length = input->is_file ? pread(input->fd, input->buffer, wanted,
                                            input->start + (off_t)input->position)
                                    : read(input->fd, input->buffer, wanted);
    if (length < 0) {
        input->error = must(strdup(strerror(errno)));
        return -1;
    }
    if (input->copy && (fwrite(input->buffer, 1, (size_t)length, input->copy) < (size_t)length ||
                        fflush(input->copy))) {
        fail_to_copy(input);
        return -1;
    }
    input->position += (uint64_t)length;
    input->has_ended = !length;
    *block = input->buffer;
    return length;
}

static void finish(struct input *input, int status)
{
    input->is_done = true;
    if (status == ARCHIVE_EOF || input->error)
        return;
    const char *detail = archive_error_string(input->archive);
    if (input->has_ended)
        input->is_cut = true;
    else
        input->error =
            format_string("its compressed data is damaged (%s)", detail ? detail : "no details");
}

static ssize_t read_text(void *data, char *text, size_t size)
{
    struct input *input = data;
    while (!input->block_length && !input->is_done) {
        const void *block = NULL;
        size_t length = 0;
        int status = archive_read_data_block(input->archive, &block, &length, &(la_int64_t){0});
        if (status != ARCHIVE_OK)
            finish(input, status);
        input->block = block;
        input->block_length = status == ARCHIVE_OK ? length : 0;
    }
    if (!input->block_length)
        return input->error ? -1 : 0;
    size = FIPS_MIN(size, input->block_length);
    memcpy(text, input->block, size);
    input->block += size;
    input->block_length -= size;
    return (ssize_t)size;
}

static void begin_decoding(struct input *input)
{
    input->archive = must(archive_read_new());
    archive_read_support_filter_gzip(input->archive);
    archive_read_support_filter_zstd(input->archive);
    archive_read_support_format_raw(input->archive);
    archive_read_support_format_empty(input->archive);
    int status = archive_read_open(input->archive, input, NULL, read_bytes, NULL);
    if (status == ARCHIVE_OK)
        status = archive_read_next_header(input->archive, &(struct archive_entry *){NULL});
    if (status != ARCHIVE_OK)
        finish(input, status);
    input->text = must(fopencookie(input, "r", (cookie_io_functions_t){.read = read_text}));
}

static void end_decoding(struct input *input)
{
    if (input->text)
        fclose(input->text);
    archive_read_free(input->archive);
    input->text = NULL;
    input->archive = NULL;
}

/* libarchive can neither wait for more of a file, nor give up waiting for a pipe. */
static void begin_following(struct input *input)
{
    if (input->is_file) {
        begin_decoding(input);
        if (input->is_cut || input->error ||
            archive_filter_code(input->archive, 0) > ARCHIVE_FILTER_NONE)
            return;
        end_decoding(input);
    }
    fcntl(input->fd, F_SETFL, fcntl(input->fd, F_GETFL) | O_NONBLOCK);
    input->text = must(fdopen(fcntl(input->fd, F_DUPFD_CLOEXEC, 0), "r"));
}

struct input *input_open(const char *path, enum input_use use)
{
    if (is_dash(path) && isatty(STDIN_FILENO)) {
        complain("cannot read standard input: it is a terminal; pipe a capture in, or name one");
        return NULL;
    }
    const char *name = is_dash(path) ? "standard input" : path;
    int fd = is_dash(path)
                 ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                 : open(path, O_RDONLY | O_CLOEXEC | (use == INPUT_FOLLOW ? O_NONBLOCK : 0));
    struct stat status;
    if (fd < 0 || fstat(fd, &status) != 0) {
        complain("cannot read %s: %s", name, strerror(errno));
        return NULL;
    }
    struct input *input = must(calloc(1, sizeof *input));
    input->name = name;
    input->fd = fd;
    input->limit = UINT64_MAX;
    input->is_file = S_ISREG(status.st_mode);
    if (input->is_file) {
        input->start = lseek(fd, 0, SEEK_CUR);
        input->size = fips_minus_or_zero((uint64_t)status.st_size, (uint64_t)input->start);
    } else if (use == INPUT_TWICE) {
        begin_copy(input);
    }
    if (input->error) {
        complain("cannot read %s: %s", name, input->error);
        input_close(input);
        return NULL;
    }
    if (use == INPUT_FOLLOW)
        begin_following(input);
    else
        begin_decoding(input);
    return input;
}

bool input_rewind(struct input *input)
{
    if (input->copy) {
        input->is_file = dup3(fileno(input->copy), input->fd, O_CLOEXEC) >= 0;
        fclose(input->copy);
        input->copy = NULL;
    }
    if (!input->is_file) {
        complain("cannot read %s twice: it is a pipe", input->name);
        return false;
    }
    end_decoding(input);
    input->size = input->limit = input->position;
    input->position = input->block_length = 0;
    input->is_cut = input->has_ended = input->is_done = false;
    begin_decoding(input);
    return true;
}

void input_close(struct input *input)
{
    if (!input)
        return;
    end_decoding(input);
    if (input->copy)
        fclose(input->copy);
    close(input->fd);
    free(input->error);
    free(input);
}
