/* fips counters */
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/derived.h"
#include "command.h"
#include "doctor/headless.h"
#include "gl/driver/hw_counters/list.h"
#include "output.h"

enum {
    COLUMNS = 80,
    NAME_COLUMNS = 40
};

struct request {
    int as_json;
};

static const struct fips_setting options[] = {{FORMAT_OPTION(as_json, text_or_json)}, {0}};

static void (*function_of(const void *unused, const char *name))(void)
{
    return eglGetProcAddress(name);
}

static bool has_extension(const void *unused, const char *name)
{
    char *whole = format_string("GL_%s", name);
    bool has = epoxy_has_gl_extension(whole);
    free(whole);
    return has;
}

static const char *combination(const struct fips_hw_counter *counter)
{
    return fips_counter_kind_word(!counter->backend, counter->averaged);
}

static void print_wrapped(const char *words, int indent)
{
    for (int room = COLUMNS - indent; *words; words += strspn(words, " ")) {
        int length = (int)strlen(words);
        const char *gap = length > room ? memrchr(words, ' ', (size_t)room + 1) : NULL;
        length = gap ? (int)(gap - words) : length;
        printf("%*s%.*s\n", indent, "", length, words);
        words += length;
    }
}

static void print_text(const struct fips_hw_counter_list *list, const char *renderer)
{
    printf("%s offers %zu counters.\n", renderer, list->count);
    for (const struct fips_hw_counter *counter = list->counters;
         counter < list->counters + list->count; counter++) {
        if (counter == list->counters || strcmp(counter->set, counter[-1].set) != 0)
            printf("\n%s\n", counter->set);
        printf("  %-*s %s, %s\n", NAME_COLUMNS, counter->name, counter->unit, combination(counter));
        char *description = printable(counter->description);
        print_wrapped(description, 6);
        free(description);
    }
    puts(list->count ? "\nGive --counters a NAME, a SET.NAME or a whole SET."
                     : "It has no pipeline statistics, and neither Intel's nor AMD's extension.");
}

static void print_json(const struct fips_hw_counter_list *list, const char *renderer)
{
    json_t *counters = json_array();
    for (size_t i = 0; i < list->count; i++) {
        const struct fips_hw_counter *counter = &list->counters[i];
        char *description = printable(counter->description);
        json_array_append_new(counters,
                              json_pack("{ss ss ss ss ss}", "name", counter->name, "set",
                                        counter->set, "unit", counter->unit, "kind",
                                        combination(counter), "description", description));
        free(description);
    }
    json_t *root =
        must(json_pack("{si ss so}", "version", 1, "renderer", renderer, "counters", counters));
    json_dumpf(root, stdout, JSON_INDENT(2) | JSON_ENSURE_ASCII);
    putchar('\n');
    json_decref(root);
}

static int run(int argc, char **argv)
{
    struct request request = {0};
    command_parse(&counters_command, argc, argv, &request);
    struct headless headless;
    const char *failure = headless_open(&headless, 1);
    if (failure)
        refuse("cannot open a GL context: %s", failure);
    struct fips_gl_source source = {NULL, function_of, has_extension, epoxy_gl_version(),
                                    !epoxy_is_desktop_gl()};
    struct fips_hw_counter_list list;
    unsigned error = 0;
    fips_hw_counter_list_init(&list, &source, &error);
    must(list.gl);
    char *renderer = printable((const char *)glGetString(GL_RENDERER));
    (request.as_json ? print_json : print_text)(&list, renderer);
    free(renderer);
    fips_hw_counter_list_free(&list);
    return output_close(stdout, NULL) ? EXIT_SUCCESS : EXIT_ERROR;
}

const struct command counters_command = {
    .name = "counters",
    .arguments = "[OPTIONS]",
    .summary = "list what --counters can measure here",
    .usage = "Usage: fips counters [OPTIONS]\n\n"
             "Lists what 'fips --counters NAME,...' can measure per row on this driver.\n"
             "Needs no display.\n",
    .options = options,
    .run = run,
};
