#include "symbols/elf_file.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "cli.h"

/* From libstdc++, whose header is not C. */
char *__cxa_demangle(const char *mangled, char *buffer, size_t *length, int *status);

Dwfl_Module *elf_file_open(const char *path, Dwfl **session)
{
    static const Dwfl_Callbacks callbacks = {.find_elf = dwfl_build_id_find_elf,
                                             .find_debuginfo = dwfl_standard_find_debuginfo,
                                             .section_address = dwfl_offline_section_address};
    /* libdw would otherwise download debugging information, which can take minutes. */
    unsetenv("DEBUGINFOD_URLS");
    *session = must(dwfl_begin(&callbacks));
    struct stat status;
    Dwfl_Module *code = stat(path, &status) == 0 && S_ISREG(status.st_mode)
                            ? dwfl_report_elf(*session, path, path, -1, 0, true)
                            : NULL;
    dwfl_report_end(*session, NULL, NULL);
    return code;
}

/* Only a template's demangled name has a return type. That ends at the last space that is not
 * within brackets. */
static void drop_return_type(char *name)
{
    const char *start = name;
    int depth = 0;
    for (const char *at = name; *at && (depth || strncmp(at, "operator", 8) != 0); at++) {
        depth += (strchr("<({", *at) != NULL) - (strchr(">)}", *at) != NULL);
        /* After a parenthesis it leads to a qualifier: "Mesh::draw() const::{lambda()#1}". */
        if (!depth && *at == ' ' && at > name && at[-1] != ')')
            start = at + 1;
    }
    memmove(name, start, strlen(start) + 1);
}

char *elf_plain_name(const char *symbol)
{
    char *bare = must(strndup(symbol, strcspn(symbol + !!*symbol, ".@") + !!*symbol));
    char *name = strncmp(bare, "_Z", 2) == 0 ? __cxa_demangle(bare, NULL, NULL, NULL) : NULL;
    if (!name)
        return bare;
    free(bare);
    int depth = 0;
    for (char *at = strrchr(name, ')'); at && at > name; at--) {
        depth += (*at == ')') - (*at == '(');
        if (!depth) {
            *at = '\0';
            break;
        }
    }
    drop_return_type(name);
    return name;
}

/* libdw finds units by .debug_aranges, which Clang does not write. */
Dwarf_Die *elf_unit_at(Dwfl_Module *code, Dwarf_Addr address, Dwarf_Addr *bias)
{
    Dwarf_Die *unit = dwfl_module_addrdie(code, address, bias);
    if (unit && dwarf_haspc(unit, address - *bias) > 0)
        return unit;
    for (unit = NULL; (unit = dwfl_module_nextcu(code, unit, bias));)
        if (dwarf_haspc(unit, address - *bias) > 0)
            break;
    return unit;
}

int elf_scopes_at(Dwarf_Die *unit, Dwarf_Addr address, Dwarf_Die **scopes)
{
    Dwarf_Die *lexical = NULL;
    int count =
        dwarf_getscopes(unit, address, &lexical) > 0 ? dwarf_getscopes_die(lexical, scopes) : 0;
    free(lexical);
    return count;
}
