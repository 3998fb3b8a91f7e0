#include "gl/state/scopes/markers.h"

#include <stdio.h>
#include <string.h>

#include "analysis/totals.h"
#include "base/util.h"

/* Many programs mark every pass or draw of every frame, which says nothing about the run. */
enum {
    QUIET_FRAMES = 100,
    SLOTS_TRIED = 8
};

/* Digits are left out, or "frame 12" would never repeat. */
static uint32_t hash_of(const char *text, size_t length)
{
    char letters[FIPS_MARK_BYTES];
    size_t count = 0;
    for (size_t i = 0; i < length; i++)
        if (text[i] < '0' || text[i] > '9')
            letters[count++] = text[i];
    return (uint32_t)fips_hash(0, letters, count);
}

/* The text's own slot, or else the one that has been idle for longest. */
static struct fips_marker *find(struct fips_marker *markers, uint32_t hash)
{
    struct fips_marker *oldest = &markers[hash % FIPS_MARKER_SLOTS];
    for (uint32_t i = 0; i < SLOTS_TRIED; i++) {
        struct fips_marker *marker = &markers[(hash + i) % FIPS_MARKER_SLOTS];
        if (marker->hash == hash)
            return marker;
        oldest = marker->quiet_until < oldest->quiet_until ? marker : oldest;
    }
    return oldest;
}

void fips_marker_inserted(struct fips_gl_state *state, const char *text, GLsizei length)
{
    size_t limit = length < 0 ? FIPS_MARK_BYTES - 1 : FIPS_MIN((size_t)length, FIPS_MARK_BYTES - 1);
    size_t size = text ? strnlen(text, limit) : 0;
    if (!size)
        return;
    uint32_t hash = hash_of(text, size);
    struct fips_marker *marker = find(state->scope.markers, hash);
    bool is_rare = state->slicer.frame >= marker->quiet_until;
    *marker = (struct fips_marker){hash, state->slicer.frame + QUIET_FRAMES};
    if (is_rare) {
        char mark[FIPS_MARK_BYTES];
        snprintf(mark, sizeof mark, "%.*s", (int)size, text);
        fips_recorder_add_mark(state->recorder, mark);
    }
}
