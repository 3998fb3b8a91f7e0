#include "gl/state/scopes/groups.h"

#include <stdio.h>
#include <string.h>

#include "base/util.h"
#include "recorder/names.h"

static uint32_t find_group(struct fips_gl_state *state, const char *text, size_t length,
                           const char *file, int line)
{
    struct fips_scope *scope = &state->scope;
    uint64_t place = (uint64_t)line << 32 ^ scope->group;
    uint64_t key = fips_hash(fips_random(&place), text, length);
    /* A script's strings come and go, so the file's address says nothing. */
    file = file && *file ? basename(file) : NULL;
    if (file)
        key = fips_hash(fips_random(&key), file, strnlen(file, FIPS_MAX_LABEL_BYTES));
    uint32_t group = (uint32_t)fips_map_get(&scope->groups, key);
    if (group)
        return group;

    char label[FIPS_MAX_LABEL_BYTES + 1], detail[FIPS_MAX_LABEL_BYTES + 1] = "";
    snprintf(label, sizeof label, "%.*s", (int)length, text);
    if (file)
        snprintf(detail, sizeof detail, "%s:%d", file, line);
    group = fips_name_find(
        state->recorder,
        &(struct fips_new_name){
            .kind = FIPS_NAME_GROUP, .parent = scope->group, .label = label, .detail = detail},
        0);
    if (group && scope->groups.count < 2 * (size_t)FIPS_MAX_GROUPS)
        fips_map_put(&scope->groups, key, group);
    return group ? group : scope->group;
}

void fips_group_pushed(struct fips_gl_state *state, const char *text, GLsizei length,
                       const char *file, int line)
{
    struct fips_scope *scope = &state->scope;
    if (scope->group_depth++ >= FIPS_MAX_GROUP_DEPTH)
        return;
    text = text ? text : "";
    size_t limit =
        length < 0 ? FIPS_MAX_LABEL_BYTES : FIPS_MIN((size_t)length, FIPS_MAX_LABEL_BYTES);
    scope->outer_groups[scope->group_depth - 1] = scope->group;
    scope->group = find_group(state, text, strnlen(text, limit), file, line);
    state->key_changes |= FIPS_KEY_CHANGED;
}

void fips_group_popped(struct fips_gl_state *state)
{
    struct fips_scope *scope = &state->scope;
    if (scope->group_depth && --scope->group_depth < FIPS_MAX_GROUP_DEPTH) {
        scope->group = scope->outer_groups[scope->group_depth];
        state->key_changes |= FIPS_KEY_CHANGED;
    }
}
