#include "report/html/stacks.h"

#include <inttypes.h>

#include "analysis/functions.h"
#include "base/map.h"
#include "cli.h"
#include "report/cpu.h"

enum {
    MOST_BIN_STACKS = 200
};

static void add_to(struct fips_map *map, uint32_t thread, uint32_t stack, uint64_t ns)
{
    uint64_t key = (uint64_t)thread << 32 | stack;
    must_succeed(fips_map_put(map, key, fips_map_get(map, key) + FIPS_MAX(ns, 1)));
}

json_t *stacks_describe_bin(const struct fips_catalog *catalog,
                            const struct fips_cpu_totals *totals)
{
    struct fips_map with_callees = {0}, shown = {0};
    uint64_t all_ns = 0;
    FIPS_EACH_CPU_SUM (sum, totals, UINT64_MAX, FIPS_CPU_SAMPLE) {
        all_ns += sum->cell.ns;
        for (uint32_t id = sum->cell.id; id; id = catalog->stacks[id].caller)
            add_to(&with_callees, sum->cell.thread, id, sum->cell.ns);
    }
    FIPS_EACH_CPU_SUM (sum, totals, UINT64_MAX, FIPS_CPU_SAMPLE) {
        uint32_t id = sum->cell.id;
        while (id && fips_map_get(&with_callees, (uint64_t)sum->cell.thread << 32 | id) <
                         all_ns / MOST_BIN_STACKS)
            id = catalog->stacks[id].caller;
        add_to(&shown, sum->cell.thread, id, sum->cell.ns);
    }
    json_t *list = json_array();
    for (size_t i = 0; i < shown.capacity; i++)
        if (shown.entries[i].value)
            json_array_append_new(list, json_pack("[i i f]", (int)(shown.entries[i].key >> 32),
                                                  (int)(uint32_t)shown.entries[i].key,
                                                  (double)shown.entries[i].value));
    fips_map_clear(&with_callees, NULL);
    fips_map_clear(&shown, NULL);
    return list;
}

/* Takes the value over. False if the object had one for that id. */
static bool set_once(json_t *object, uint32_t id, json_t *value)
{
    char key[16];
    snprintf(key, sizeof key, "%" PRIu32, id);
    bool is_new = !json_object_get(object, key);
    json_object_set_new(object, key, value);
    return is_new;
}

json_t *stacks_describe(const struct fips_catalog *catalog, const json_t *bins)
{
    json_t *threads = json_object(), *functions = json_object(), *stacks = json_object();
    for (size_t bin = 0; bin < json_array_size(bins); bin++) {
        const json_t *samples = json_object_get(json_array_get(bins, bin), "samples");
        for (size_t i = 0; i < json_array_size(samples); i++) {
            int thread, id;
            json_unpack(json_array_get(samples, i), "[i i]", &thread, &id);
            set_once(threads, (uint32_t)thread,
                     json_string(cpu_thread_name(catalog, (uint32_t)thread)));
            for (const struct fips_stack *it; id; id = (int)it->caller) {
                it = &catalog->stacks[id];
                const struct fips_function *function = &catalog->functions[it->function];
                if (!set_once(stacks, (uint32_t)id,
                              json_pack("[i i s]", (int)it->caller, (int)it->function,
                                        fips_code_owner_words[it->owner])))
                    break;
                set_once(
                    functions, it->function,
                    json_pack("[s s]", fips_function_name(catalog, it->function),
                              fips_catalog_string(catalog, function->place ? function->place
                                                                           : function->module)));
            }
        }
    }
    return json_pack("{so so so}", "threads", threads, "functions", functions, "stacks", stacks);
}
