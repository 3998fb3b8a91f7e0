#include "analysis/names/file_name.h"

#include <strings.h>

/* An included file may have the second kind, so such a comment counts only ahead of all functions.
 */
static const char *const stage_endings[] = {".frag", ".vert", ".comp", ".geom", ".tesc",
                                            ".tese", ".fs",   ".vs",   ".cs",   ".gs",
                                            ".fsh",  ".vsh",  ".fp",   ".vp",   NULL};
static const char *const other_endings[] = {".glsl", ".hlsl", ".fx", ".shader", NULL};

static bool ends_with_any(struct fips_token name, const char *const *endings)
{
    for (; *endings; endings++) {
        size_t length = strlen(*endings);
        if (name.length > length &&
            strncasecmp(name.at + name.length - length, *endings, length) == 0)
            return true;
    }
    return false;
}

static struct fips_token base_name(const char *at, const char *end)
{
    const char *start = end;
    while (start > at && start[-1] != '/' && start[-1] != '\\')
        start--;
    return (struct fips_token){FIPS_TOKEN_WORD, start, (size_t)(end - start)};
}

/* Empty if the line is prose. Only an absolute path's folders may have spaces. */
static struct fips_token path_in_line(const char *at, const char *end)
{
    at += *at == '/' && (at[1] == '/' || at[1] == '*') ? 2 : 0;
    while (at < end && strchr(" \t*!@-=\"", *at))
        at++;
    if (end - at > (int)strlen("file:") && strncasecmp(at, "file", strlen("file")) == 0 &&
        strchr(" :", at[strlen("file")]))
        for (at += strlen("file:"); at < end && strchr(" \t\"", *at);)
            at++;
    while (end > at && strchr(" \t\r*/-=\"", end[-1]))
        end--;
    struct fips_token name = base_name(at, end);
    const char *spaceless = *at == '/' && at[1] != ' ' ? name.at : at;
    return memchr(spaceless, ' ', (size_t)(end - spaceless)) ? (struct fips_token){0} : name;
}

struct search {
    struct fips_token by_line, of_stage, other;
    bool has_code;
};

static void read_comment(struct search *search, struct fips_token comment)
{
    const char *end = comment.at + comment.length;
    for (const char *at = comment.at, *line_end; at < end; at = line_end + 1) {
        line_end = memchr(at, '\n', (size_t)(end - at));
        line_end = line_end ? line_end : end;
        struct fips_token name = path_in_line(at, line_end);
        if (!search->of_stage.length && ends_with_any(name, stage_endings))
            search->of_stage = name;
        if (!search->other.length && !search->has_code && ends_with_any(name, other_endings))
            search->other = name;
    }
}

/* "#line 1 "water.frag"". Plain GLSL allows only a number there, so the name may be in a comment.
 * One without a name may be the return from an included file. Returns the line's end. */
static const char *read_line_directive(struct search *search, const char *at)
{
    const char *end = at + strcspn(at, "\n");
    at += strspn(at, " \t0123456789");
    struct fips_token name = at < end ? path_in_line(at, end) : (struct fips_token){0};
    bool is_named = ends_with_any(name, stage_endings) || ends_with_any(name, other_endings);
    search->by_line = is_named ? name : (struct fips_token){0};
    return end;
}

struct fips_token fips_source_file_name(const char *source)
{
    struct search search = {0};
    struct fips_token previous = {0};
    for (struct fips_token token; (token = fips_token_next(&source)).length; previous = token) {
        if (fips_token_is(previous, "void") && fips_token_is(token, "main"))
            break;
        if (token.kind == FIPS_TOKEN_COMMENT)
            read_comment(&search, token);
        else if (fips_token_is(previous, "#") && fips_token_is(token, "line"))
            source = read_line_directive(&search, source);
        search.has_code |= fips_token_is(token, "{");
    }
    return search.by_line.length    ? search.by_line
           : search.of_stage.length ? search.of_stage
                                    : search.other;
}
