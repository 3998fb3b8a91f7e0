#include "sampling/spaces.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "cli.h"
#include "records/catalog.h"
#include "system/files.h"

enum {
    MOST_MAPPINGS = 8192
};

static void free_space(void *object)
{
    struct space *space = object;
    if (!space)
        return;
    fips_map_clear(&space->points, free);
    fips_map_clear(&space->made_code, NULL);
    fips_jit_map_free(&space->jit_map);
    free(space->mappings);
    free(space);
}

struct space *spaces_find(const struct spaces *spaces, uint32_t pid)
{
    return (void *)fips_map_get(&spaces->by_pid, pid);
}

static struct space *space_for(struct spaces *spaces, uint32_t pid)
{
    struct space *space = must(fips_map_object(&spaces->by_pid, pid, sizeof *space));
    space->pid = pid;
    return space;
}

/* The kernel tells of no unmapping. A JIT compiler makes the same pages executable again and again,
 * so a mapping takes the place of all that it covers. */
static void add_mapping(struct space *space, struct mapping new)
{
    size_t count = 0;
    for (size_t i = 0; i < space->mapping_count; i++) {
        const struct mapping *old = &space->mappings[i];
        uint64_t end = old->start + old->size, new_end = new.start + new.size;
        if (old->file && old->start < new_end && new.start < end)
            fips_map_clear(&space->points, free);
        if (old->start < new.start || end > new_end)
            space->mappings[count++] = *old;
    }
    space->mappings = must(realloc(space->mappings, (count + 1) * sizeof new));
    if (count < MOST_MAPPINGS)
        space->mappings[count++] = new;
    space->mapping_count = count;
}

static bool is_file(const char *path)
{
    return strcmp(path, "[vdso]") == 0 ||
           (*path == '/' && path[1] != '/' && strncmp(path, "/memfd:", strlen("/memfd:")) != 0 &&
            strncmp(path, "/dev/zero", strlen("/dev/zero")) != 0);
}

void spaces_follow(struct spaces *spaces, const struct event *event)
{
    spaces->losses += event->type == EVENT_LOSS;
    const struct space *own = spaces_find(spaces, event->pid);
    if (event->type == EVENT_FORK || event->type == EVENT_EXEC ||
        (event->type == EVENT_EXIT && own && !own->is_kept))
        free_space((void *)fips_map_remove(&spaces->by_pid, event->pid));
    const struct space *parent =
        event->type == EVENT_FORK ? spaces_find(spaces, event->parent_pid) : NULL;
    if (parent && parent->mapping_count) {
        struct space *child = space_for(spaces, event->pid);
        size_t bytes = parent->mapping_count * sizeof *parent->mappings;
        child->mappings = memcpy(must(malloc(bytes)), parent->mappings, bytes);
        child->mapping_count = parent->mapping_count;
    }
    if (event->type == EVENT_MAPPING)
        add_mapping(space_for(spaces, event->pid),
                    (struct mapping){event->start, event->size, event->offset,
                                     is_file(event->path)
                                         ? code_file_find(&spaces->files, event->path, event->inode)
                                         : NULL});
}

/* A line is "START-END r-xp OFFSET DEVICE INODE PATH". */
void spaces_catch_up(struct spaces *spaces, struct space *space)
{
    FILE *maps = space->losses == spaces->losses
                     ? NULL
                     : fopen(fips_path_format("/proc/%" PRIu32 "/maps", space->pid).text, "re");
    space->losses = spaces->losses;
    if (!maps)
        return;
    char *line = NULL;
    for (size_t size = 0; getline(&line, &size, maps) > 0;) {
        struct event event = {EVENT_MAPPING, space->pid};
        char *rest;
        line[strcspn(line, "\n")] = '\0';
        event.start = strtoull(line, &rest, 16);
        event.size = strtoull(rest + 1, &rest, 16) - event.start;
        if (rest[strlen(" r-")] != 'x')
            continue;
        event.offset = strtoull(rest + strlen(" r-xp"), &rest, 16);
        event.inode = strtoull(rest + 1 + strcspn(rest + 1, " "), &rest, 10);
        event.path = rest + strspn(rest, " ");
        spaces_follow(spaces, &event);
    }
    free(line);
    fclose(maps);
}

static void free_made_function(void *function)
{
    free(((struct code_function *)function)->name);
    free(function);
}

void spaces_free(struct spaces *spaces)
{
    fips_map_clear(&spaces->by_pid, free_space);
    fips_map_clear(&spaces->made_functions, free_made_function);
    code_files_free(&spaces->files);
}

const struct code_point *space_point_at(struct space *space, uint64_t address)
{
    static const struct code_point made = {0};
    struct code_point *point = (void *)fips_map_get(&space->points, address);
    for (size_t i = space->mapping_count; !point && i-- > 0;) {
        const struct mapping *mapping = &space->mappings[i];
        if (address - mapping->start >= mapping->size)
            continue;
        if (!mapping->file)
            return &made;
        point = must(fips_map_object(&space->points, address, sizeof *point));
        *point =
            code_point_at(mapping->file, space->pid, address - mapping->start + mapping->offset);
    }
    return point;
}

/* A driver's code is called by the driver. But an interpreter jumps to its own, and leaves no frame
 * to tell by, so that is put down to the process's JIT compiler, if it has just one that we know.
 */
static const char *maker_of_code(const struct space *space, const struct code_function *caller)
{
    if (caller && caller->owner == FIPS_CODE_DRIVER)
        return code_file_name(caller->file);
    const struct code_file *found = NULL;
    for (size_t i = 0; i < space->mapping_count; i++) {
        const struct code_file *file = space->mappings[i].file;
        if (!file || fnmatch("lib@(luajit|mono|jvm|coreclr|node|v8|mozjs)*", code_file_name(file),
                             FNM_EXTMATCH) != 0)
            continue;
        if (found && found != file)
            return NULL;
        found = file;
    }
    return found ? code_file_name(found) : NULL;
}

static struct code_function *find_made_code(struct spaces *spaces, struct space *space,
                                            uint64_t address, const struct code_function *caller)
{
    char name[FIPS_MAX_LABEL_BYTES + 1];
    if (spaces->made_functions.count >= FIPS_MAX_FUNCTIONS ||
        !fips_jit_map_find(&space->jit_map, (int)space->pid, address, name, sizeof name)) {
        const char *maker = maker_of_code(space, caller);
        snprintf(name, sizeof name, "JIT code%s%s", maker ? " of " : "", maker ? maker : "");
    }
    struct code_function *function = must(fips_map_object(
        &spaces->made_functions, fips_hash(FIPS_HASH_START, name, strlen(name)), sizeof *function));
    if (!function->name)
        function->name = printable(name);
    return function;
}

/* Finding a name is slow, and a stack may have dozens. A JIT compiler reuses its addresses, so a
 * name is remembered only for a moment. */
struct code_function *spaces_name_made_code(struct spaces *spaces, struct space *space,
                                            uint64_t address, const struct code_function *caller)
{
    uint64_t now_ns = fips_now_ns(), key = fips_hash_word(address, (uintptr_t)caller);
    if (now_ns - space->made_code_ns > FIPS_SECOND) {
        fips_map_clear(&space->made_code, NULL);
        space->made_code_ns = now_ns;
    }
    struct code_function *function = (void *)fips_map_get(&space->made_code, key);
    if (!function) {
        function = find_made_code(spaces, space, address, caller);
        fips_map_put(&space->made_code, key, (uintptr_t)function);
    }
    return function;
}
