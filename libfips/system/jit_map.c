#include "system/jit_map.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/util.h"

enum {
    MAX_RANGES = 1 << 18,
    MAX_FILE_BYTES = 64 << 20,
    CHUNK_BYTES = 4096
};

struct fips_jit_range {
    uint64_t start;
    uint32_t size;
    uint32_t name_at; /* in the file */
};

static void add_line(struct fips_jit_map *map, const char *line, uint32_t line_at)
{
    char *after_start, *after_size;
    uint64_t start = strtoull(line, &after_start, 16),
             size = strtoull(after_start, &after_size, 16);
    size_t spaces = strspn(after_size, " \t");
    if (after_size > after_start && spaces && size <= UINT32_MAX && map->count < MAX_RANGES)
        map->ranges[map->count++] = (struct fips_jit_range){
            start, (uint32_t)size, line_at + (uint32_t)(after_size + spaces - line)};
}

/* A line that has no end yet is left for the next time. */
static void read_new_lines(struct fips_jit_map *map, int fd)
{
    char chunk[CHUNK_BYTES + 1];
    bool is_in_long_line = false;
    for (ssize_t got; map->bytes_read < MAX_FILE_BYTES &&
                      (got = pread(fd, chunk, CHUNK_BYTES, map->bytes_read)) > 0;) {
        char *line = chunk;
        for (char *end; (end = memchr(line, '\n', (size_t)(chunk + got - line))); line = end + 1) {
            *end = '\0';
            if (!is_in_long_line)
                add_line(map, line, map->bytes_read + (uint32_t)(line - chunk));
            is_in_long_line = false;
        }
        if (line == chunk && got < CHUNK_BYTES)
            return;
        if (line == chunk) {
            chunk[got] = '\0';
            if (!is_in_long_line)
                add_line(map, line, map->bytes_read);
            is_in_long_line = true;
            line += got;
        }
        map->bytes_read += (uint32_t)(line - chunk);
    }
}

/* The last line wins, since a JIT compiler reuses addresses. */
static bool read_name(const struct fips_jit_map *map, int fd, uintptr_t address, char *name,
                      size_t size)
{
    for (uint32_t i = map->count; i-- > 0;) {
        if (address - map->ranges[i].start >= map->ranges[i].size)
            continue;
        ssize_t got = pread(fd, name, size - 1, map->ranges[i].name_at);
        name[FIPS_MAX(got, 0)] = '\0';
        name[strcspn(name, "\r\n")] = '\0';
        return *name;
    }
    return false;
}

bool fips_jit_map_find(struct fips_jit_map *map, int pid, uintptr_t address, char *name,
                       size_t size)
{
    char path[32];
    snprintf(path, sizeof path, "/tmp/perf-%d.map", pid);
    /* Anyone can put anything in /tmp. */
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY);
    if (fd < 0)
        return false;
    struct stat file;
    bool is_ours = fstat(fd, &file) == 0 && S_ISREG(file.st_mode) && file.st_uid == geteuid(),
         found = false;
    if (is_ours && !map->ranges)
        map->ranges = fips_pages_create(MAX_RANGES * sizeof *map->ranges);
    if (is_ours && map->ranges) {
        if (file.st_ino != map->inode || file.st_size < (off_t)map->bytes_read)
            *map = (struct fips_jit_map){.ranges = map->ranges, .inode = file.st_ino};
        read_new_lines(map, fd);
        found = read_name(map, fd, address, name, size);
    }
    close(fd);
    return found;
}

void fips_jit_map_free(struct fips_jit_map *map)
{
    fips_pages_destroy(map->ranges, MAX_RANGES * sizeof *map->ranges);
}
