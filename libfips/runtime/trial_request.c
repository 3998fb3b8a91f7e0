#include "runtime/trial_request.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "runtime/old_file.h"

enum {
    MAX_FILE_BYTES = 16 << 20 /* a listing has several sources, each of up to 2 MiB */
};

/* "water.frag", and also "WATER.FRAG" and "water.frag.glsl". */
static bool has_ending(const char *path, const char *const *endings)
{
    size_t length = strlen(path);
    length -= length > 5 && strcasecmp(path + length - 5, ".glsl") == 0 ? 5 : 0;
    for (; *endings; endings++)
        if (length >= strlen(*endings) &&
            strncasecmp(path + length - strlen(*endings), *endings, strlen(*endings)) == 0)
            return true;
    return false;
}

bool fips_trial_request_parse(struct fips_trial_request *request, const char *text,
                              struct fips_text *complaint)
{
    const char *equals = fips_trial_separator(text);
    if (!equals || equals == text || !equals[1] ||
        (size_t)(equals - text) >= sizeof request->name || strlen(equals) > sizeof request->path) {
        fips_text_format(complaint, "'%.60s' is not NAME=FILE, as in water=faster.frag", text);
        return false;
    }
    snprintf(request->name, sizeof request->name, "%.*s", (int)(equals - text), text);
    snprintf(request->path, sizeof request->path, "%s", equals + 1);
    request->stage = has_ending(request->path, (const char *[]){".vert", ".vs", ".vsh", NULL})
                         ? FIPS_STAGE_VERTEX
                     : has_ending(request->path, (const char *[]){".frag", ".fs", ".fsh", NULL})
                         ? FIPS_STAGE_FRAGMENT
                     : has_ending(request->path, (const char *[]){".comp", ".cs", ".csh", NULL})
                         ? FIPS_STAGE_COMPUTE
                         : FIPS_STAGE_NOT_GLSL;
    if (request->stage == FIPS_STAGE_NOT_GLSL) {
        fips_text_format(complaint,
                         "the name of %s must end in .frag, .vert or .comp, to tell its stage",
                         request->path);
        return false;
    }
    fips_path_anchor(request->path, sizeof request->path);
    return true;
}

/* Returns what is wrong, or NULL. */
static const char *read_bytes(const char *path, struct fips_text *bytes)
{
    struct stat status;
    if (stat(path, &status))
        return strerror(errno);
    if (!S_ISREG(status.st_mode))
        return "it is not a plain file";
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (fd < 0)
        return strerror(errno);
    char block[4096];
    ssize_t length = 0;
    while (bytes->length <= MAX_FILE_BYTES && !bytes->failed &&
           (length = read(fd, block, sizeof block)) > 0)
        fips_text_bytes(bytes, block, (size_t)length);
    int error = length < 0 ? errno : bytes->failed ? ENOMEM : 0;
    close(fd);
    return error                            ? strerror(error)
           : bytes->length > MAX_FILE_BYTES ? "it is over 16 MiB"
           : !bytes->length                 ? "it is empty"
                                            : NULL;
}

/* GL takes a zero byte for the end of a source. In UTF-16 and UTF-32, every ASCII character has
 * one. */
static const char *fault_of_encoding(const struct fips_text *bytes)
{
    const char *text = fips_text_string(bytes);
    if (strlen(text) < bytes->length)
        return "it has zero bytes, so it is UTF-16, UTF-32 or not text; save it as UTF-8";
    return strstr(text, "\x1b[") ? "it has a terminal's colour codes; save it as plain text" : NULL;
}

/* Blanks after a backslash would end a macro. In a comment they stay, since without them the
 * backslash would draw the next line into the comment. */
static void add_lines(struct fips_text *text, const char *at)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    while (strncmp(at, byte_order_mark, strlen(byte_order_mark)) == 0)
        at += strlen(byte_order_mark);
    while (*at) {
        size_t length = strcspn(at, "\r\n"), kept = length;
        while (kept && (at[kept - 1] == ' ' || at[kept - 1] == '\t'))
            kept--;
        fips_text_bytes(text, at, memmem(at, length, "//", 2) ? length : kept);
        fips_text_add(text, "\n");
        at += length;
        size_t returns = strspn(at, "\r");
        for (size_t i = 1; i < returns && at[returns] != '\n'; i++)
            fips_text_add(text, "\n");
        at += returns + (at[returns] == '\n');
    }
}

bool fips_trial_file_read(const char *path, struct fips_text *text, struct fips_text *complaint)
{
    struct fips_text bytes = {0};
    const char *fault = read_bytes(path, &bytes);
    if (!fault && !(fault = fault_of_encoding(&bytes)))
        add_lines(text, fips_text_string(&bytes));
    fips_text_free(&bytes);
    if (!fault && text->failed)
        fault = strerror(ENOMEM);
    if (fault)
        fips_text_format(complaint, "cannot read %s: %s", path, fault);
    if (fault && access(path, F_OK))
        fips_text_add(complaint, "; 'fips report CAPTURE --shader NAME' prints the source to edit");
    return !fault;
}

bool fips_trial_file_check(const char *path, struct fips_text *complaint)
{
    struct fips_text text = {0};
    bool is_read = fips_trial_file_read(path, &text, complaint);
    fips_text_free(&text);
    return is_read;
}

bool fips_trial_requests_check(const struct fips_settings *settings, struct fips_text *complaint)
{
    struct fips_trial_request request;
    struct fips_text text = {0};
    unsigned count = 0;
    bool are_sound = true;
    for (const char *list = settings->trial; are_sound && fips_trial_list_take(&list, &text);
         count++)
        are_sound = fips_trial_request_parse(&request, fips_text_string(&text), complaint) &&
                    fips_trial_file_check(request.path, complaint);
    fips_text_free(&text);
    /* An option that was empty or did not fit is missing from the list. */
    if (!are_sound || (count >= settings->trial_options && count <= FIPS_MAX_TRIAL_REQUESTS))
        return are_sound;
    fips_text_format(complaint,
                     "a run takes up to %d requests of the form NAME=FILE, %d KiB in all",
                     FIPS_MAX_TRIAL_REQUESTS, FIPS_MAX_TRIAL_LIST_BYTES >> 10);
    return false;
}

bool fips_output_replaces_trial(const char *path, const char *trials)
{
    struct fips_text request = {0};
    bool replaces = false;
    while (!replaces && fips_trial_list_take(&trials, &request)) {
        const char *separator = fips_trial_separator(fips_text_string(&request));
        replaces = separator && fips_output_replaces(path, separator + 1);
    }
    fips_text_free(&request);
    return replaces;
}
