#include "capture/input.h"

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

/* False at the end, which is only the end so far if the input is followed, and on an error. */
static bool read_bytes(struct input *input)
{
    struct bytes *unread = &input->unread;
    unread->at = memmove(input->buffer, unread->at, unread->length);
    char *room = unread->at + unread->length;
    size_t wanted = FIPS_MIN(sizeof input->buffer - unread->length, input->limit - input->position);
    ssize_t length = input->is_file
                         ? pread(input->fd, room, wanted, input->start + (off_t)input->position)
                         : read(input->fd, room, wanted);
    if (length < 0 && !(input->use == INPUT_FOLLOW && errno == EAGAIN))
        input->error = must(strdup(strerror(errno)));
    input->is_cut = !length && (unread->length || decoder_is_in_stream(input->decoder));
    if (length <= 0)
        return false;
    if (input->copy &&
        (fwrite(room, 1, (size_t)length, input->copy) < (size_t)length || fflush(input->copy))) {
        fail_to_copy(input);
        return false;
    }
    input->position += (uint64_t)length;
    unread->length += (size_t)length;
    return true;
}

static ssize_t read_text(void *data, char *text, size_t size)
{
    struct input *input = data;
    struct bytes out = {text, size};
    while (out.length && !input->error) {
        /* What has been decoded is not held back while a pipe is waited for. */
        if (input->is_starved && (out.at > text || !read_bytes(input)))
            break;
        size_t in_length = input->unread.length, out_length = out.length;
        const char *damage = decoder_step(input->decoder, &input->unread, &out);
        if (damage)
            input->error = format_string("its compressed data is damaged (%s)", damage);
        input->is_starved = input->unread.length == in_length && out.length == out_length;
    }
    return input->error ? -1 : out.at - text;
}

static void begin_decoding(struct input *input)
{
    input->decoder = decoder_create(input->use != INPUT_BINARY);
    input->unread = (struct bytes){input->buffer};
    input->is_starved = true;
    input->is_cut = false;
    input->text = must(fopencookie(input, "r", (cookie_io_functions_t){.read = read_text}));
}

static void end_decoding(struct input *input)
{
    if (input->text)
        fclose(input->text);
    decoder_destroy(input->decoder);
}

struct input *input_open(const char *path, enum input_use use)
{
    if (is_dash(path) && isatty(STDIN_FILENO)) {
        complain("cannot read standard input: it is a terminal; pipe a file in, or name one");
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
    input->use = use;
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
        fcntl(fd, F_SETFL, fcntl(fd, F_GETFL) | O_NONBLOCK);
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
    input->position = 0;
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
