/* fips counters */
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "command.h"
#include "doctor/headless.h"
#include "gl/driver/hw_counters/list.h"
#include "model/derived.h"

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

/* Vendors' strings need not be UTF-8. */
static void set_printable(struct fips_text *text, const char *string)
{
    fips_text_clear(text);
    fips_text_printable(text, string, SIZE_MAX);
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
    struct fips_text text = {0};
    set_printable(&text, renderer);
    printf("%s offers %zu counters.\n", fips_text_string(&text), list->count);
    for (const struct fips_hw_counter *counter = list->counters;
         counter < list->counters + list->count; counter++) {
        if (counter == list->counters || strcmp(counter->set, counter[-1].set) != 0)
            printf("\n%s\n", counter->set);
        printf("  %-*s %s, %s\n", NAME_COLUMNS, counter->name, counter->unit, combination(counter));
        set_printable(&text, counter->description);
        print_wrapped(fips_text_string(&text), 6);
    }
    puts(list->count ? "\nGive --counters a NAME, a SET.NAME or a whole SET."
                     : "It has no pipeline statistics, and neither Intel's nor AMD's extension.");
    fips_text_free(&text);
}

static void print_json(const struct fips_hw_counter_list *list, const char *renderer)
{
    struct fips_text text = {0};
    json_t *counters = json_array();
    for (size_t i = 0; i < list->count; i++) {
        const struct fips_hw_counter *counter = &list->counters[i];
        set_printable(&text, counter->description);
        json_array_append_new(counters, json_pack("{ss ss ss ss ss}", "name", counter->name, "set",
                                                  counter->set, "unit", counter->unit, "kind",
                                                  combination(counter), "description",
                                                  fips_text_string(&text)));
    }
    set_printable(&text, renderer);
    json_t *root = must(json_pack("{si ss so}", "version", 1, "renderer", fips_text_string(&text),
                                  "counters", counters));
    json_dumpf(root, stdout, JSON_INDENT(2) | JSON_ENSURE_ASCII);
    putchar('\n');
    json_decref(root);
    fips_text_free(&text);
}

static int run(int argc, char **argv)
{
    struct request request = {0};
    command_parse(&counters_command, argc, argv, &request);
    struct headless headless;
    const char *failure = headless_open(&headless, 1);
    if (failure) {
        complain("cannot open a GL context: %s", failure);
        return EXIT_ERROR;
    }
    struct fips_gl_source source = {NULL, function_of, has_extension, epoxy_gl_version(),
                                    !epoxy_is_desktop_gl()};
    struct fips_hw_counter_list list;
    unsigned error = 0;
    fips_hw_counter_list_init(&list, &source, &error);
    must(list.gl);
    (request.as_json ? print_json : print_text)(&list, (const char *)glGetString(GL_RENDERER));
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
