#include "sinks/experiments/edits.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/stat.h>

static uint64_t stamp_of(const struct stat *status)
{
    const uint64_t parts[] = {status->st_ino, (uint64_t)status->st_size,
                              (uint64_t)status->st_ctim.tv_sec, (uint64_t)status->st_ctim.tv_nsec};
    uint64_t stamp = FIPS_HASH_START;
    for (size_t i = 0; i < FIPS_COUNT(parts); i++)
        stamp = fips_hash_word(stamp, parts[i]);
    return stamp;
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

    /* A thread cancelled here would take the recorder's lock with it. */
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    fips_text_free(&edit->text);
    edit->is_waiting = fips_trial_file_read(path, &edit->text, complaint);
    pthread_setcancelstate(cancel_state, NULL);
    return edit->is_waiting;
}

void fips_edit_destroy(struct fips_edit *edit)
{
    if (edit)
        fips_text_free(&edit->text);
    free(edit);
}
