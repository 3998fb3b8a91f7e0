#include "sinks/experiments/edits.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static uint64_t stamp_of(const struct stat *status)
{
    const uint64_t parts[] = {status->st_ino, (uint64_t)status->st_size,
                              (uint64_t)status->st_ctim.tv_sec, (uint64_t)status->st_ctim.tv_nsec};
    uint64_t stamp = FIPS_HASH_START;
    for (size_t i = 0; i < FIPS_COUNT(parts); i++)
        stamp = fips_hash_word(stamp, parts[i]);
    return stamp;
}

/* A thread cancelled here would take the recorder's lock with it. */
static struct fips_edited_stage *read_stage(const char *path, size_t size)
{
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    struct fips_edited_stage *stage = fd < 0 ? NULL : calloc(1, sizeof *stage + size + 1);
    if (stage && read(fd, stage->text, size) < 0) {
        free(stage);
        stage = NULL;
    }
    if (fd >= 0)
        close(fd);
    pthread_setcancelstate(cancel_state, NULL);
    return stage;
}

/* The stage's word, if the line is one that `fips report --shader` puts before a stage. */
static const char *heading_of(const char *line)
{
    static const char *const stages[] = {"vertex",   "tess_control", "tess_evaluation",
                                         "geometry", "fragment",     "compute"};
    for (size_t i = 0; strncmp(line, "// ", 3) == 0 && i < FIPS_COUNT(stages); i++) {
        size_t length = strlen(stages[i]);
        if (strncmp(line + 3, stages[i], length) == 0 &&
            strncmp(line + 3 + length, " shader", 7) == 0 && strchr("\r\n", line[length + 10]))
            return stages[i];
    }
    return NULL;
}

/* A file that holds all that `fips report --shader` printed gives only its own stage. The other
 * lines stay as empty ones, so that the driver's log has the file's line numbers. */
static void trim(struct fips_edited_stage *stage)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    const char *from = stage->text, *own = stage->is_vertex ? "vertex" : "fragment";
    char *to = stage->text;
    from += strncmp(from, byte_order_mark, 3) == 0 ? 3 : 0;
    bool is_listing = strncmp(from, "// Shader program ", 18) == 0 ||
                      strncmp(from, "// Shader pipeline ", 19) == 0;
    bool has_heading = false;
    for (const char *line = from; is_listing && (line = strchr(line, '\n'));)
        has_heading |= heading_of(++line) != NULL;
    bool keeps = !has_heading;
    for (const char *next = NULL, *heading = NULL; *from; from = next) {
        size_t length = strcspn(from, "\n");
        next = from + length + (from[length] == '\n');
        const char *next_heading = has_heading && *next ? heading_of(next) : NULL;
        keeps = heading ? strcmp(heading, own) == 0 : keeps;
        size_t kept = keeps && !heading ? length : 0;
        bool ends_line = from[length] == '\n';
        memmove(to, from, kept);
        to += kept;
        if (ends_line)
            *to++ = '\n';
        heading = next_heading;
    }
    *to = '\0';
}

bool fips_edit_poll(struct fips_edit *edit, struct fips_text *complaint)
{
    const char *path = edit->request.path;
    struct stat status;
    bool is_first = !edit->seen_stamp;
    /* An editor may be between removing the file and making it again. */
    uint64_t stamp = stat(path, &status) == 0 ? stamp_of(&status) : 1;
    bool is_settled = is_first || stamp == edit->seen_stamp;
    edit->seen_stamp = stamp;
    if (!is_settled || stamp == edit->read_stamp)
        return true;
    edit->read_stamp = stamp;
    if (!fips_trial_file_check(path, complaint))
        return false;
    struct fips_edited_stage *stage =
        read_stage(path, (size_t)FIPS_MIN(status.st_size, FIPS_MAX_EDIT_BYTES));
    if (!stage) {
        fips_text_format(complaint, "cannot read %s", path);
        return false;
    }
    stage->is_vertex = edit->request.is_vertex;
    trim(stage);
    free((void *)edit->waiting);
    edit->waiting = stage;
    return true;
}
