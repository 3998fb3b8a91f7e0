#include "gl/loader/symbols.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

struct tables {
    uintptr_t base;
    const ElfW(Sym) * symbols;
    const char *strings;
    const uint32_t *gnu_hash, *sysv_hash;
};

static struct tables tables_of(uintptr_t base, const ElfW(Dyn) * dynamic)
{
    struct tables tables = {.base = base};
    for (; dynamic && dynamic->d_tag != DT_NULL; dynamic++) {
        /* The loader relocates these entries, except in read-only objects such as the vDSO. */
        uintptr_t address = dynamic->d_un.d_ptr;
        const void *pointer = (const void *)(address < base ? base + address : address);
        if (dynamic->d_tag == DT_SYMTAB)
            tables.symbols = pointer;
        else if (dynamic->d_tag == DT_STRTAB)
            tables.strings = pointer;
        else if (dynamic->d_tag == DT_GNU_HASH)
            tables.gnu_hash = pointer;
        else if (dynamic->d_tag == DT_HASH)
            tables.sysv_hash = pointer;
    }
    return tables;
}

static fips_function match(const struct tables *tables, uint32_t index, const char *name)
{
    const ElfW(Sym) *symbol = &tables->symbols[index];
    bool matches = symbol->st_shndx != SHN_UNDEF && ELF32_ST_TYPE(symbol->st_info) == STT_FUNC &&
                   strcmp(tables->strings + symbol->st_name, name) == 0;
    return matches ? (fips_function)(tables->base + symbol->st_value) : NULL;
}

static fips_function find_by_gnu_hash(const struct tables *tables, const char *name)
{
    uint32_t hash = 5381;
    for (const char *at = name; *at; at++)
        hash = hash * 33 + (unsigned char)*at;
    const uint32_t *header = tables->gnu_hash;
    uint32_t bucket_count = header[0], first_hashed = header[1];
    const uint32_t *buckets = header + 4 + header[2] * (sizeof(ElfW(Addr)) / sizeof(uint32_t));
    const uint32_t *chains = buckets + bucket_count;
    for (uint32_t index = bucket_count ? buckets[hash % bucket_count] : 0; index; index++) {
        uint32_t link = chains[index - first_hashed];
        fips_function found = (link | 1) == (hash | 1) ? match(tables, index, name) : NULL;
        if (found || link & 1)
            return found;
    }
    return NULL;
}

static fips_function find(uintptr_t base, const ElfW(Dyn) * dynamic, const char *name)
{
    struct tables tables = tables_of(base, dynamic);
    if (!tables.symbols || !tables.strings)
        return NULL;
    if (tables.gnu_hash)
        return find_by_gnu_hash(&tables, name);
    /* Objects with only the old table are rare enough to scan; its second word is the count. */
    fips_function found = NULL;
    for (uint32_t index = 1; !found && tables.sysv_hash && index < tables.sysv_hash[1]; index++)
        found = match(&tables, index, name);
    return found;
}

fips_function fips_symbol_in(const struct link_map *object, const char *name)
{
    return object ? find(object->l_addr, object->l_ld, name) : NULL;
}

const struct link_map *fips_object_at(const void *address)
{
    Dl_info info;
    void *object = NULL;
    return dladdr1(address, &info, &object, RTLD_DL_LINKMAP) ? object : NULL;
}

const struct link_map *fips_own_object(void)
{
    if (!fips_loader.own_object)
        fips_loader.own_object = fips_object_at((const void *)&fips_loader.own_object);
    return fips_loader.own_object;
}

bool fips_object_precedes_us(const struct link_map *object)
{
    for (const struct link_map *at = fips_own_object()->l_prev; at; at = at->l_prev)
        if (at == object)
            return true;
    return false;
}

const struct link_map *fips_provider_before_us(const char *name)
{
    const struct link_map *at = fips_own_object()->l_prev;
    while (at && !fips_symbol_in(at, name))
        at = at->l_prev;
    return at;
}

struct search {
    const char *name;
    size_t position;
    bool past_us, certain;
    fips_function found;
};

static int search_object(struct dl_phdr_info *info, size_t size, void *data)
{
    struct search *search = data;
    const ElfW(Dyn) *dynamic = NULL;
    for (int i = 0; i < info->dlpi_phnum; i++)
        if (info->dlpi_phdr[i].p_type == PT_DYNAMIC)
            dynamic = (const void *)(info->dlpi_addr + info->dlpi_phdr[i].p_vaddr);
    search->position++;
    fips_function found = search->past_us ? find(info->dlpi_addr, dynamic, search->name) : NULL;
    search->past_us |= dynamic == _DYNAMIC;
    if (!found)
        return 0;
    if (search->found) {
        search->certain = false;
        return 1;
    }
    search->found = found;
    return search->position <= fips_loader.startup_objects;
}

fips_function fips_symbol_after_us(const char *name, bool *certain)
{
    struct search search = {.name = name, .certain = true};
    dl_iterate_phdr(search_object, &search);
    if (certain)
        *certain = search.certain;
    return search.found;
}

static int count_object(struct dl_phdr_info *info, size_t size, void *count)
{
    ++*(size_t *)count;
    return 0;
}

void fips_symbols_note_startup(void)
{
    size_t count = 0;
    dl_iterate_phdr(count_object, &count);
    fips_loader.startup_objects = count;
}

static int holds_code(struct dl_phdr_info *info, size_t size, void *address)
{
    for (int i = 0; i < info->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &info->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD && segment->p_flags & PF_X &&
            (uintptr_t)address - info->dlpi_addr - segment->p_vaddr < segment->p_memsz)
            return 1;
    }
    return 0;
}

bool fips_address_is_code(const void *address)
{
    return dl_iterate_phdr(holds_code, (void *)address);
}

struct code_list {
    struct fips_code *segments;
    size_t count;
};

static int list_code(struct dl_phdr_info *info, size_t size, void *data)
{
    struct code_list *list = data;
    struct fips_code *segments =
        realloc(list->segments, (list->count + info->dlpi_phnum + 1) * sizeof *segments);
    if (!segments)
        return 1;
    list->segments = segments;
    for (const ElfW(Phdr) *segment = info->dlpi_phdr; segment < info->dlpi_phdr + info->dlpi_phnum;
         segment++)
        if (segment->p_type == PT_LOAD && segment->p_flags & PF_X)
            segments[list->count++] =
                (struct fips_code){info->dlpi_addr + segment->p_vaddr, segment->p_memsz};
    return 0;
}

struct fips_code *fips_code_list(size_t *count)
{
    struct code_list list = {0};
    dl_iterate_phdr(list_code, &list);
    *count = list.count;
    return list.segments;
}
