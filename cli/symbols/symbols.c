#include "symbols/symbols.h"

#include <dwarf.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/keys.h"
#include "base/map.h"
#include "cli.h"
#include "symbols/elf_file.h"

struct module {
    Dwfl *session;
    Dwfl_Module *code;      /* NULL if the file is missing, or is not the one that ran */
    struct fips_map places; /* by offset */
};

struct symbols {
    struct fips_map modules; /* by hash of path and build id */
};

struct symbols *symbols_create(void)
{
    return must(calloc(1, sizeof(struct symbols)));
}

static void free_places(void *object)
{
    struct places *places = object;
    for (size_t i = 0; i < places->count; i++) {
        free(places->places[i].function);
        free(places->places[i].file);
    }
    free(places);
}

static void free_module(void *object)
{
    struct module *module = object;
    fips_map_clear(&module->places, free_places);
    dwfl_end(module->session);
    free(module);
}

void symbols_destroy(struct symbols *symbols)
{
    fips_map_clear(&symbols->modules, free_module);
    free(symbols);
}

static bool has_build_id(Dwfl_Module *code, const char *expected)
{
    const unsigned char *bytes;
    GElf_Addr address;
    int length = dwfl_module_build_id(code, &bytes, &address);
    struct fips_text actual = {0};
    for (int i = 0; i < length; i++)
        fips_text_format(&actual, "%02x", bytes[i]);
    bool same = strcmp(fips_text_string(&actual), expected) == 0;
    fips_text_free(&actual);
    return same;
}

static void open_module(struct module *module, const char *path, const char *build_id)
{
    module->code = elf_file_open(path, &module->session);
    if (module->code && !has_build_id(module->code, build_id)) {
        complain("warning: %s has changed since the run; showing offsets", path);
        module->code = NULL;
    }
}

static struct module *module_for(struct symbols *symbols, const char *path, const char *build_id)
{
    uint64_t key =
        fips_hash(fips_hash(FIPS_HASH_START, path, strlen(path) + 1), build_id, strlen(build_id));
    struct module *module = must(fips_map_object(&symbols->modules, key, sizeof *module));
    if (!module->session)
        open_module(module, path, build_id);
    return module;
}

static const char *function_name(Dwarf_Die *function)
{
    Dwarf_Attribute attribute;
    const char *name =
        dwarf_formstring(dwarf_attr_integrate(function, DW_AT_linkage_name, &attribute));
    return name ? name : dwarf_formstring(dwarf_attr_integrate(function, DW_AT_name, &attribute));
}

static Dwarf_Word number_of(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;
    dwarf_formudata(dwarf_attr(die, name, &attribute), &number);
    return number;
}

/* Frees `function`. */
static void add_place(struct places *places, char *function, const char *file, int line)
{
    places->places[places->count++] = (struct place){
        printable(function), file && line > 0 ? printable(basename(file)) : NULL, line};
    free(function);
}

static void find_places(Dwfl_Module *code, Dwarf_Addr address, struct places *places)
{
    Dwarf_Addr bias;
    Dwarf_Die *unit = elf_unit_at(code, address, &bias), *scopes = NULL;
    Dwarf_Line *source = unit ? dwarf_getsrc_die(unit, address - bias) : NULL;
    const char *file = dwarf_linesrc(source, NULL, NULL),
               *symbol = dwfl_module_addrname(code, address);
    int line = 0, count = unit ? elf_scopes_at(unit, address - bias, &scopes) : 0;
    dwarf_lineno(source, &line);

    for (int i = 0; i < count && places->count < MAX_INLINED - 1; i++) {
        int tag = dwarf_tag(&scopes[i]);
        const char *name = function_name(&scopes[i]);
        if (tag == DW_TAG_subprogram) {
            symbol = symbol ? symbol : name;
            break;
        }
        Dwarf_Files *files;
        if (tag != DW_TAG_inlined_subroutine || dwarf_getsrcfiles(unit, &files, NULL) != 0)
            continue;
        add_place(places, elf_plain_name(name ? name : "?"), file, line);
        file = dwarf_filesrc(files, number_of(&scopes[i], DW_AT_call_file), NULL, NULL);
        line = (int)number_of(&scopes[i], DW_AT_call_line);
    }
    if (symbol)
        add_place(places, elf_plain_name(symbol), file, line);
    free(scopes);
}

const struct places *symbols_resolve(struct symbols *symbols, const struct fips_catalog *catalog,
                                     uint32_t call)
{
    const struct fips_name *name = &catalog->names[call];
    const struct fips_name *file = &catalog->names[name->kind == FIPS_NAME_CALL ? name->number : 0];
    struct module *module = module_for(symbols, fips_catalog_string(catalog, file->label),
                                       fips_catalog_string(catalog, file->detail));
    struct places *places = must(fips_map_object(&module->places, name->hash, sizeof *places));
    /* A return address is just past its call, and may be on the next line. */
    if (!places->count && module->code && name->hash)
        find_places(module->code, name->hash - 1, places);
    if (!places->count) {
        struct fips_text title = {0};
        fips_call_title(catalog, call, &title);
        add_place(places, must(title.bytes), NULL, 0);
    }
    return places;
}

static void name_site(void *symbols, const struct fips_catalog *catalog, uint32_t call,
                      struct fips_text *name)
{
    const struct place *place = symbols_resolve(symbols, catalog, call)->places;
    struct fips_text offset = {0};
    fips_call_title(catalog, call, &offset);
    fips_text_add(name, place->function);
    if (place->file)
        fips_text_format(name, " (%s:%d)", place->file, place->line);
    else if (catalog->names[call].number && strcmp(place->function, fips_text_string(&offset)) != 0)
        fips_text_format(name, " (%s)", fips_text_string(&offset));
    fips_text_free(&offset);
}

struct fips_view symbols_view(struct symbols *symbols, enum fips_by by)
{
    return (struct fips_view){by, name_site, symbols};
}
