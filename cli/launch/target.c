#include "launch/target.h"

#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli.h"

/* 0 if the file can be run, else an errno value. */
static int check_runnable(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return errno;
    if (S_ISDIR(status.st_mode))
        return EISDIR;
    return S_ISREG(status.st_mode) && access(path, X_OK) == 0 ? 0 : EACCES;
}

static int search_path(const char *name, char **found)
{
    const char *list = getenv("PATH");
    int error = ENOENT;
    for (const char *at = list ? list : "/bin:/usr/bin"; *name; at++) {
        int length = (int)strcspn(at, ":");
        char *path = format_string("%.*s/%s", length ? length : 1, length ? at : ".", name);
        int outcome = check_runnable(path);
        if (!outcome) {
            *found = path;
            return 0;
        }
        free(path);
        error = outcome == EACCES ? EACCES : error;
        if (!*(at += length))
            break;
    }
    return error;
}

static bool needs_library(Elf *elf, const char *prefix)
{
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        if (!gelf_getshdr(section, &header) || header.sh_type != SHT_DYNAMIC)
            continue;
        Elf_Data *data = elf_getdata(section, NULL);
        GElf_Dyn entry;
        for (int i = 0; gelf_getdyn(data, i, &entry); i++) {
            const char *name =
                entry.d_tag == DT_NEEDED ? elf_strptr(elf, header.sh_link, entry.d_un.d_val) : NULL;
            if (name && strncmp(name, prefix, strlen(prefix)) == 0)
                return true;
        }
    }
    return false;
}

static void read_elf(struct target *target, int fd)
{
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(fd, ELF_C_READ, NULL);
    if (elf_kind(elf) == ELF_K_ELF) {
        target->bits = gelf_getclass(elf) == ELFCLASS32 ? 32 : 64;
        target->is_static = true;
        GElf_Phdr segment;
        for (int i = 0; gelf_getphdr(elf, i, &segment); i++)
            target->is_static &= segment.p_type != PT_INTERP;
        target->uses_vulkan = needs_library(elf, "libvulkan.");
    }
    elf_end(elf);
}

int target_inspect(struct target *target, const char *name)
{
    *target = (struct target){0};
    int error = strchr(name, '/') ? check_runnable(name) : search_path(name, &target->path);
    if (error == ENOENT && !strchr(name, '/') && !check_runnable(name)) {
        char *word = shell_word(name);
        complain("cannot run %s: not found in PATH; did you mean: ./%s", name, word);
        free(word);
    } else if (error) {
        complain("cannot run %s: %s", name, strerror(error));
    }
    if (error)
        return error == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
    if (!target->path)
        target->path = must(strdup(name));

    struct stat status;
    target->is_setuid = stat(target->path, &status) == 0 && status.st_mode & (S_ISUID | S_ISGID);
    int fd = open(target->path, O_RDONLY | O_CLOEXEC);
    if (fd >= 0) {
        read_elf(target, fd);
        close(fd);
    }
    return 0;
}

void target_explain_silence(const struct target *target, bool has_32_bit_library, bool failed)
{
    if (target->is_static) {
        complain("saw no OpenGL: the program is static, so libfips cannot be preloaded");
    } else if (target->is_setuid) {
        complain("saw no OpenGL: the program is setuid or setgid, which disables preloading");
    } else if (target->bits == 32 && sizeof(void *) == 8 && !has_32_bit_library) {
        complain("saw no OpenGL: the program is 32-bit, and this fips has no 32-bit library");
    } else if (failed) {
        complain("saw no OpenGL: the program failed or was stopped before it made a context");
    } else if (target->uses_vulkan) {
        complain("saw no OpenGL: the program links Vulkan, which fips does not profile");
    } else {
        complain("saw no OpenGL. The program made no context, or else it uses Vulkan,");
        complain("drops LD_PRELOAD, or leaves the drawing to a process that outlives it.");
    }
}
