#include "analysis/listing.h"

#include <stdlib.h>
#include <string.h>

/* In the order in which a listing has them. */
static const char *const stages[] = {"vertex",   "tess_control", "tess_evaluation", "geometry",
                                     "fragment", "compute",      "other",           NULL};

struct heading {
    const char *stage; /* NULL if the line is no heading */
    bool lacks_source;
    size_t marks;
};

/* Moves past the word and the blanks after it, if it is there. */
static bool skip(const char **at, const char *word)
{
    if (strncmp(*at, word, strlen(word)) != 0)
        return false;
    *at += strlen(word);
    *at += strspn(*at, " \t");
    return true;
}

static struct heading heading_of(const char *at)
{
    const char *const *stage = stages;
    at += strspn(at, " \t");
    if (!skip(&at, "// "))
        return (struct heading){0};
    while (*stage && !skip(&at, *stage))
        stage++;
    if (!*stage || !skip(&at, "shader"))
        return (struct heading){0};
    bool lacks_source = skip(&at, ": not kept") || skip(&at, ", cut at 2 MiB");
    size_t marks = strspn(at, "#");
    at += marks + strspn(at + marks, " \t");
    return strchr("\r\n", *at) ? (struct heading){*stage, lacks_source, marks}
                               : (struct heading){0};
}

/* 0 if the line is no title. */
static uint32_t hash_in_title(const char *at)
{
    at += strspn(at, " \t");
    if (!skip(&at, "// Shader p") && !skip(&at, "// ARB p"))
        return 0;
    for (; !strchr("\r\n", *at); at++)
        if (*at == ' ' && strspn(at + 1, "0123456789abcdef") == 8)
            return (uint32_t)strtoul(at + 1, NULL, 16);
    return 0;
}

size_t fips_listing_marks_for(const char *source)
{
    size_t marks = 0;
    for (; *source; source += strcspn(source, "\r\n"), source += *source != '\0') {
        struct heading heading = heading_of(source);
        marks = heading.stage ? FIPS_MAX(marks, heading.marks + 1) : marks;
    }
    return marks;
}

void fips_listing_end_heading(struct fips_text *listing, size_t marks)
{
    for (size_t i = 0; i < marks; i++)
        fips_text_add(listing, i ? "#" : " #");
    fips_text_add(listing, "\n");
}

/* The end of the comment or blank that begins there, or else `at` itself. A line's end is neither.
 */
static const char *after_space(const char *at)
{
    if (at[0] == '/' && at[1] == '*') {
        const char *end = strstr(at + 2, "*/");
        return end ? end + 2 : at + strlen(at);
    }
    return at[0] == '/' && at[1] == '/' ? at + strcspn(at, "\r\n") : at + strspn(at, " \t\f\v");
}

uint64_t fips_hash_code(uint64_t hash, const char *at, const char *end)
{
    char gap = '\n'; /* directives end at a line's end, so that is not the same as a blank */
    while (at < end) {
        const char *next = after_space(at);
        if (*at == '\n' || *at == '\r') {
            gap = '\n';
        } else if (next != at) {
            gap = gap ? gap : ' ';
        } else {
            hash = fips_hash(hash, (char[]){gap, *at}, 2);
            gap = 0;
        }
        at = next == at ? at + 1 : next;
    }
    return hash;
}

void fips_listing_open(struct fips_listing_reader *reader, const char *text)
{
    *reader =
        (struct fips_listing_reader){.at = text,
                                     .marks = fips_minus_or_zero(fips_listing_marks_for(text), 1),
                                     .next = {.start = text}};
}

/* Moves to the next line that does not begin in a comment. Returns whether it passed any code. */
static bool pass_line(const char **at)
{
    bool has_code = false;
    while (**at && **at != '\n') {
        const char *next = after_space(*at);
        has_code |= next == *at;
        *at = next == *at ? next + 1 : next;
    }
    *at += **at == '\n';
    return has_code;
}

static size_t order_of(const char *stage)
{
    size_t order = 0;
    while (stages[order] && stages[order] != stage)
        order++;
    return order;
}

/* Reads up to the next heading, and sets the reader to the section after it. Returns whether this
 * section has any code. */
static bool read_section(struct fips_listing_reader *reader, struct fips_section *section)
{
    struct heading heading = {0};
    uint32_t hash = 0;
    bool has_code = false;
    *section = reader->next;
    section->end = reader->at;
    while (*reader->at && !(heading.stage && heading.marks == reader->marks)) {
        uint32_t own_hash = hash_in_title(reader->at);
        heading = heading_of(reader->at);
        bool is_code = pass_line(&reader->at);
        /* A title counts only if no code lies between it and a heading. */
        hash = is_code ? 0 : own_hash ? own_hash : hash;
        has_code |= is_code;
        section->end = is_code ? reader->at : section->end;
    }
    /* Where the titles have been removed, a program ends when the stages start again. */
    bool begins_program =
        hash || (has_code && section->stage && order_of(heading.stage) < order_of(section->stage));
    reader->next = (struct fips_section){.stage = heading.stage,
                                         .lacks_source = heading.lacks_source,
                                         .program = section->program + begins_program,
                                         .hash = begins_program ? hash : section->hash,
                                         .start = reader->at,
                                         .lines_before = section->lines_before};
    for (const char *at = section->start; at < reader->at; at++)
        reader->next.lines_before += *at == '\n';
    return has_code;
}

bool fips_listing_next(struct fips_listing_reader *reader, struct fips_section *section)
{
    while (*reader->at || reader->next.lacks_source)
        if (read_section(reader, section) || section->lacks_source)
            return true;
    return false;
}
