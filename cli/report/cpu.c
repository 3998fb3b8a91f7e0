#include "report/cpu.h"

#include <math.h>

#include "analysis/cpu_lines.h"
#include "analysis/functions.h"

const char *cpu_thread_name(const struct fips_catalog *catalog, uint32_t thread)
{
    return thread ? catalog->threads[thread].name : "(short-lived threads)";
}

static const char *string_or_null(const struct fips_catalog *catalog, uint32_t string)
{
    return string ? fips_catalog_string(catalog, string) : NULL;
}

static json_t *describe_identity(const struct fips_cpu_line *line, enum fips_by by)
{
    const struct fips_catalog *catalog = line->catalog;
    if (by == FIPS_BY_FUNCTION) {
        const struct fips_function *function = &catalog->functions[line->function];
        return json_pack("{ss ss sI ss? ss? ss}", "name", line->name, "thread",
                         cpu_thread_name(catalog, line->thread), "tid",
                         (json_int_t)catalog->threads[line->thread].tid, "module",
                         string_or_null(catalog, function->module), "source",
                         string_or_null(catalog, function->place), "owner",
                         fips_code_owner_words[function->owner]);
    }
    struct fips_text object = {0};
    fips_cpu_line_object(line, &object);
    json_t *identity = json_pack("{ss ss? ss?}", "name", line->name, "op", fips_op_words[line->op],
                                 "object", object.bytes);
    fips_text_free(&object);
    return identity;
}

json_t *cpu_describe_lines(const struct fips_summary *summary)
{
    const struct fips_cpu_lines *lines = fips_listed_cpu_lines(summary);
    json_t *rows = json_array();
    for (size_t i = 0; i < lines->count; i++) {
        json_t *row = describe_identity(&lines->all[i], summary->wanted_by);
        for (const struct fips_cpu_column *it = fips_cpu_columns(summary->wanted_by); it->name;
             it++) {
            double value = fips_cpu_column_value(it, &lines->all[i]);
            json_object_set_new(row, it->name, isnan(value) ? json_null() : json_real(value));
        }
        json_object_set_new(row, "pid", json_integer(lines->all[i].catalog->pid));
        json_array_append_new(rows, row);
    }
    return rows;
}

void path_of_stack(struct path *path, const struct fips_catalog *catalog, uint32_t stack)
{
    path->depth = FIPS_MAX(catalog->stacks[stack].depth, 1);
    for (size_t at = path->depth; at-- > 0; stack = catalog->stacks[stack].caller) {
        path->names[at] = fips_function_name(catalog, catalog->stacks[stack].function);
        path->ids[at] = stack;
    }
}
