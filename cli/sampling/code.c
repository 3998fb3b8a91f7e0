#include "sampling/code.h"

#include <dwarf.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "cli.h"
#include "symbols/elf_file.h"

/* DWARF's numbers for them. */
struct registers {
    int sp, fp;
};

struct code_file {
    char *path, *name;
    uint64_t inode;
    Dwfl *session;     /* NULL until it is read */
    Dwfl_Module *code; /* NULL if it cannot be */
    struct registers registers;
    struct code_function unnamed, *functions; /* by address */
    size_t function_count;
};

static enum fips_code_owner owner_of(const char *name)
{
    static const struct {
        enum fips_code_owner owner;
        const char *pattern;
    } libraries[] = {
        {FIPS_CODE_FIPS, "libfips?(32).so*"},
        {FIPS_CODE_RUNTIME,
         "lib@(c|m|mvec|dl|rt|pthread|stdc++|c++|c++abi|gcc_s|asan|tsan)@(.so|-[0-9])*"},
        {FIPS_CODE_RUNTIME, "@(ld-*.so*|\\[vdso\\]|lib@(LLVM|drm)*)"},
        {FIPS_CODE_DRIVER, "lib@(GL|OpenGL|GLX|EGL|GLESv1_CM|GLESv2|GLdispatch|glapi|OSMesa).so*"},
        {FIPS_CODE_DRIVER, "@(lib@(GLX_|EGL_|GLESv2_|gallium|nvidia-|vulkan_|mali)*|*_dri.so*)"}};
    for (size_t i = 0; i < FIPS_COUNT(libraries); i++)
        if (fnmatch(libraries[i].pattern, name, FNM_EXTMATCH) == 0)
            return libraries[i].owner;
    return FIPS_CODE_PROGRAM;
}

struct code_file *code_file_find(struct code_files *files, const char *path, uint64_t inode)
{
    uint64_t key = fips_hash(fips_hash_word(FIPS_HASH_START, inode), path, strlen(path));
    struct code_file *file = must(fips_map_object(&files->by_identity, key, sizeof *file));
    if (!file->path) {
        file->path = must(strdup(path));
        file->name = printable(basename(path));
        file->inode = inode;
    }
    return file;
}

static void free_file(void *object)
{
    struct code_file *file = object;
    for (size_t i = 0; i < file->function_count; i++) {
        free(file->functions[i].name);
        free(file->functions[i].place);
    }
    free(file->functions);
    dwfl_end(file->session);
    free(file->path);
    free(file->name);
    free(file);
}

void code_files_free(struct code_files *files)
{
    fips_map_clear(&files->by_identity, free_file);
}

const char *code_file_name(const struct code_file *file)
{
    return file->name;
}

/* Of several names for one function, the public one has the fewest leading underscores. */
static int compare_functions(const void *left, const void *right)
{
    const struct code_function *a = left, *b = right;
    if (a->address != b->address)
        return (a->address > b->address) - (a->address < b->address);
    int lead = (int)strspn(b->symbol, "_") - (int)strspn(a->symbol, "_");
    return lead ? lead : strcmp(b->symbol, a->symbol);
}

/* libdw searches the whole symbol table for each address, which is too slow for every sample. */
static void list_functions(struct code_file *file)
{
    int count = dwfl_module_getsymtab(file->code);
    file->functions = must(calloc((size_t)FIPS_MAX(count, 1), sizeof *file->functions));
    for (int i = 1; i < count; i++) {
        GElf_Sym symbol;
        GElf_Addr address;
        GElf_Word section;
        const char *name =
            dwfl_module_getsym_info(file->code, i, &symbol, &address, &section, NULL, NULL);
        if (name && *name && section != SHN_UNDEF && symbol.st_size &&
            GELF_ST_TYPE(symbol.st_info) == STT_FUNC)
            file->functions[file->function_count++] = (struct code_function){
                file, address, symbol.st_size, name, .owner = file->unnamed.owner};
    }
    qsort(file->functions, file->function_count, sizeof *file->functions, compare_functions);
}

static bool is_the_file(const struct code_file *file, const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && status.st_ino == file->inode;
}

static void read_file(struct code_file *file, uint32_t pid)
{
    file->unnamed = (struct code_function){file, .name = file->name, .owner = owner_of(file->name)};
    char *contained = format_string("/proc/%" PRIu32 "/root%s", pid, file->path);
    const char *path = is_the_file(file, file->path)  ? file->path
                       : is_the_file(file, contained) ? contained
                                                      : "";
    file->code = elf_file_open(path, &file->session);
    free(contained);
    GElf_Ehdr header;
    GElf_Addr bias;
    if (!file->code || !gelf_getehdr(dwfl_module_getelf(file->code, &bias), &header)) {
        file->code = NULL;
        return;
    }
    file->registers = header.e_machine == EM_X86_64 ? (struct registers){7, 6}
                      : header.e_machine == EM_386  ? (struct registers){4, 5}
                                                    : (struct registers){31, 29};
    list_functions(file);
}

static bool find_address(const struct code_file *file, uint64_t offset, Dwarf_Addr *address)
{
    GElf_Addr bias;
    GElf_Phdr segment;
    Elf *elf = dwfl_module_getelf(file->code, &bias);
    for (int i = 0; gelf_getphdr(elf, i, &segment); i++) {
        *address = bias + segment.p_vaddr + (offset - segment.p_offset);
        if (segment.p_type == PT_LOAD && offset - segment.p_offset < segment.p_filesz)
            return true;
    }
    return false;
}

static struct code_function *function_at(struct code_file *file, Dwarf_Addr address)
{
    size_t low = 0, high = file->function_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        *(file->functions[middle].address <= address ? &low : &high) =
            middle + (file->functions[middle].address <= address);
    }
    struct code_function *function = low ? &file->functions[low - 1] : NULL;
    if (!function || address - function->address >= function->size)
        return &file->unnamed;
    if (!function->name) {
        char *name = elf_plain_name(function->symbol);
        function->name = printable(name);
        free(name);
    }
    return function;
}

/* Where a register was saved, from the frame's base. 0 if it was not, or in some other way. */
static int32_t saved_offset(Dwarf_Frame *frame, int number, bool *is_undefined)
{
    Dwarf_Op room[3], *ops;
    size_t count;
    if (dwarf_frame_register(frame, number, room, &ops, &count) != 0)
        return 0;
    *is_undefined = !count && ops;
    return count == 2 && ops[0].atom == DW_OP_call_frame_cfa && ops[1].atom == DW_OP_plus_uconst
               ? (int32_t)ops[1].number
               : 0;
}

/* Compilers give nearly all code these few rules. The others are left to a guess (unwind.c). */
static void find_rule(const struct code_file *file, Dwarf_Addr address, struct code_point *point)
{
    Dwarf_Addr bias;
    Dwarf_Frame *frame;
    Dwarf_CFI *rules = dwfl_module_eh_cfi(file->code, &bias);
    if (!rules || dwarf_cfi_addrframe(rules, address - bias, &frame) != 0)
        return;
    Dwarf_Op *ops;
    size_t count;
    bool is_outermost = false, ignored;
    point->return_offset =
        saved_offset(frame, dwarf_frame_info(frame, NULL, NULL, NULL), &is_outermost);
    point->fp_offset = saved_offset(frame, file->registers.fp, &ignored);
    if (is_outermost) {
        point->base = BASE_NONE;
    } else if (dwarf_frame_cfa(frame, &ops, &count) == 0 && count == 1 &&
               ops->atom == DW_OP_bregx) {
        point->base = (int)ops->number == file->registers.sp   ? BASE_FROM_SP
                      : (int)ops->number == file->registers.fp ? BASE_FROM_FP
                                                               : BASE_UNKNOWN;
        point->base_offset = (int32_t)ops->number2;
    }
    free(frame);
}

struct code_point code_point_at(struct code_file *file, uint32_t pid, uint64_t offset)
{
    if (!file->session)
        read_file(file, pid);
    struct code_point point = {&file->unnamed};
    Dwarf_Addr address;
    if (file->code && find_address(file, offset, &address)) {
        point.function = function_at(file, address);
        find_rule(file, address, &point);
    }
    return point;
}

void code_find_place(struct code_function *function)
{
    Dwarf_Addr bias;
    Dwarf_Die *unit = elf_unit_at(function->file->code, function->address, &bias), *scopes = NULL;
    int count = unit ? elf_scopes_at(unit, function->address - bias, &scopes) : 0, line;
    for (int i = 0; i < count && !function->place; i++) {
        const char *path =
            dwarf_tag(&scopes[i]) == DW_TAG_subprogram ? dwarf_decl_file(&scopes[i]) : NULL;
        if (path && dwarf_decl_line(&scopes[i], &line) == 0) {
            char *name = printable(basename(path));
            function->place = format_string("%s:%d", name, line);
            free(name);
        }
    }
    free(scopes);
    function->has_sought_place = true;
}
