/* What both call stacks and samples need of a program's files, through libdw. */
#pragma once

#include <elfutils/libdwfl.h>

/* NULL if it is missing or no ELF file. Its addresses are those that it was linked for. The session
 * is the caller's to end either way. This changes the environment, so the program must have
 * started. */
Dwfl_Module *elf_file_open(const char *path, Dwfl **session);

/* "ns::Mesh::draw(int) const" becomes "ns::Mesh::draw"; "draw.constprop.0" becomes "draw".
 * Free it. */
char *elf_plain_name(const char *symbol);

/* The compilation unit that holds the address, or NULL. */
Dwarf_Die *elf_unit_at(Dwfl_Module *code, Dwarf_Addr address, Dwarf_Addr *bias);

/* The scopes around the address as the code nests them, innermost first. Free with free(). */
int elf_scopes_at(Dwarf_Die *unit, Dwarf_Addr address, Dwarf_Die **scopes);
