#include "gl/state/scopes/sites.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "gl/loader/bindings.h"
#include "recorder/names.h"

enum {
    MAX_FRAMES = 64,
    MAX_BUILD_ID_BYTES = 32
};

void fips_sites_prepare(struct fips_site_tools *tools)
{
    fips_unwinder_load(&tools->unwinder);
    if (readlink("/proc/self/exe", tools->program_path, PATH_MAX - 1) < 0)
        *tools->program_path = '\0';
}

struct module {
    uintptr_t address, base;
    const char *path;
    char build_id[2 * MAX_BUILD_ID_BYTES + 1];
};

static void read_build_id(struct module *module, const ElfW(Phdr) * segment)
{
    size_t padding = segment->p_align == 8 ? 7 : 3;
    const char *notes = (const char *)(module->base + segment->p_vaddr);
    for (size_t at = 0; at + sizeof(ElfW(Nhdr)) <= segment->p_memsz;) {
        const ElfW(Nhdr) *note = (const void *)(notes + at);
        size_t content = (at + sizeof *note + note->n_namesz + padding) & ~padding;
        if (note->n_type == NT_GNU_BUILD_ID && note->n_namesz == sizeof "GNU" &&
            note->n_descsz <= MAX_BUILD_ID_BYTES)
            for (size_t i = 0; i < 2 * (size_t)note->n_descsz; i++)
                module->build_id[i] =
                    "0123456789abcdef"[notes[content + i / 2] >> (i % 2 ? 0 : 4) & 15];
        at = (content + note->n_descsz + padding) & ~padding;
    }
}

static int match_module(struct dl_phdr_info *info, size_t size, void *data)
{
    struct module *module = data;
    const ElfW(Phdr) *end = info->dlpi_phdr + info->dlpi_phnum;
    bool holds = false;
    for (const ElfW(Phdr) *segment = info->dlpi_phdr; segment < end; segment++)
        holds |= segment->p_type == PT_LOAD &&
                 module->address - info->dlpi_addr - segment->p_vaddr < segment->p_memsz;
    if (!holds)
        return 0;
    module->base = info->dlpi_addr;
    if (*info->dlpi_name)
        module->path = info->dlpi_name;
    for (const ElfW(Phdr) *segment = info->dlpi_phdr; segment < end; segment++)
        if (segment->p_type == PT_NOTE)
            read_build_id(module, segment);
    return 1;
}

/* A return address is just past its call, and may be past the function. */
static bool name_jit_code(struct fips_scope *scope, const void *address,
                          char name[FIPS_MAX_LABEL_BYTES + 1])
{
    return fips_jit_map_find(&scope->jit_map, getpid(), (uintptr_t)address - 1, name,
                             FIPS_MAX_LABEL_BYTES + 1);
}

/* 0 past the cap. Code in no module is one call for each function that its JIT compiler lists, and
 * one for all the rest. */
static uint32_t name_call(struct fips_gl_state *state, uint32_t outer, const void *address)
{
    char function[FIPS_MAX_LABEL_BYTES + 1];
    struct module module = {.address = (uintptr_t)address,
                            .path = state->scope.site_tools->program_path};
    struct fips_new_name call = {.kind = FIPS_NAME_CALL, .parent = outer};
    if (dl_iterate_phdr(match_module, &module)) {
        char real[PATH_MAX], *absolute = *module.path == '/' ? NULL : realpath(module.path, real);
        call.number =
            fips_name_find(state->recorder,
                           &(struct fips_new_name){.kind = FIPS_NAME_MODULE,
                                                   .label = absolute ? absolute : module.path,
                                                   .detail = module.build_id},
                           0);
        call.hash = (uint32_t)(module.address - module.base);
    } else if (name_jit_code(&state->scope, address, function)) {
        call.label = function;
        call.hash = fips_hash_short(fips_hash(FIPS_HASH_START, function, strlen(function)));
    }
    return fips_name_find(state->recorder, &call, 0);
}

/* A script that calls GL through libffi has one call site for everything. If the stack leads to
 * named JIT code, the index of that frame; else `first`. */
static int skip_interpreter(struct fips_scope *scope, void *const *frames, int first, int end)
{
    struct module module = {.address = (uintptr_t)frames[first], .path = ""};
    char function[FIPS_MAX_LABEL_BYTES + 1];
    dl_iterate_phdr(match_module, &module);
    for (int i = first + 1; strncmp(basename(module.path), "libffi", 6) == 0 && i < end; i++)
        if (!dl_iterate_phdr(match_module, &(struct module){.address = (uintptr_t)frames[i]}))
            return name_jit_code(scope, frames[i], function) ? i : first;
    return first;
}

static uint32_t find_site(struct fips_gl_state *state, const void *caller)
{
    struct fips_scope *scope = &state->scope;
    void *frames[MAX_FRAMES];
    int end = fips_unwind(&scope->site_tools->unwinder, frames, MAX_FRAMES), first = 0;
    while (first < end && frames[first] != caller)
        first++;
    if (first == end) {
        frames[first = 0] = (void *)caller;
        end = 1;
    }
    /* Another plugin may be loaded where an unloaded one was. */
    unsigned generation = fips_bindings_generation();
    if (scope->stacks_generation != generation)
        fips_map_clear(&scope->stacks, NULL);
    scope->stacks_generation = generation;
    uint64_t key = 0;
    for (int i = first; i < end; i++)
        key = fips_hash_word(key, (uintptr_t)frames[i]);
    uint32_t site = (uint32_t)fips_map_get(&scope->stacks, key);
    if (site || scope->stacks.count >= FIPS_MAX_CALLS)
        return site;
    first = skip_interpreter(scope, frames, first, end);
    for (int i = end - 1; i >= first && (site || i == end - 1); i--)
        site = name_call(state, site, frames[i]);
    if (site)
        fips_map_put(&scope->stacks, key, site);
    return site;
}

uint32_t fips_site_row(struct fips_gl_state *state, uint32_t base, const void *caller)
{
    uint32_t site = find_site(state, caller);
    uint64_t key = fips_site_key_pack(base, site);
    uint32_t row = (uint32_t)fips_map_get(&state->rows, key);
    if (site && !row && (row = fips_site_row_find(state->recorder, base, site)))
        fips_map_put(&state->rows, key, row);
    return row;
}
