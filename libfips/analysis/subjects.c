#include "analysis/subjects.h"

#include <string.h>

#include "analysis/keys.h"

bool fips_subject_is_sound(const struct fips_catalog *catalog, struct fips_subject subject)
{
    if (!subject.name || subject.name > catalog->last_name)
        return false;
    uint32_t kind = catalog->names[subject.name].kind;
    return subject.by == FIPS_BY_OP ? kind <= FIPS_NAME_MERGED
                                    : subject.by == FIPS_BY_DRAW && kind == FIPS_NAME_DRAW;
}

bool fips_result_is_sound(const struct fips_catalog *catalog, const struct fips_result_head *head)
{
    return head->number && head->refusal < FIPS_REFUSAL_COUNT &&
           fips_subject_is_sound(catalog, head->subject);
}

uint64_t fips_subject_identity(const struct fips_catalog *catalog, struct fips_subject subject)
{
    if (subject.by != FIPS_BY_OP)
        return fips_hash_word(subject.by, (uint64_t)subject.name << 32);
    return fips_shader_identity(catalog,
                                &(struct fips_row){.op = FIPS_OP_SHADER, .shader = subject.name});
}

bool fips_subject_has_row(const struct fips_catalog *catalog, struct fips_subject subject,
                          const struct fips_row *row)
{
    struct fips_subject own = {subject.by, row->keys[subject.by]};
    return row->op == FIPS_OP_SHADER &&
           (own.name == subject.name ||
            fips_subject_identity(catalog, own) == fips_subject_identity(catalog, subject));
}

struct fips_subject fips_subject_of_line(const struct fips_summary *summary,
                                         const struct fips_line *line)
{
    if (!line->name || line->op != FIPS_OP_SHADER ||
        (summary->by != FIPS_BY_OP && summary->by != FIPS_BY_DRAW))
        return (struct fips_subject){0};
    return (struct fips_subject){line->name->kind == FIPS_NAME_DRAW ? FIPS_BY_DRAW : FIPS_BY_OP,
                                 (uint32_t)(line->name - line->catalog->names)};
}

uint32_t fips_subject_shader(const struct fips_catalog *catalog, struct fips_subject subject)
{
    return subject.by == FIPS_BY_OP ? subject.name : catalog->names[subject.name].parent;
}

void fips_subject_name(const struct fips_catalog *catalog, struct fips_subject subject,
                       struct fips_text *text)
{
    const struct fips_name *name = &catalog->names[subject.name];
    if (subject.by == FIPS_BY_OP && name->label && !name->label_is_from_source) {
        fips_text_add(text, fips_catalog_string(catalog, name->label));
        return;
    }
    struct fips_text tag = {0};
    if (subject.by == FIPS_BY_OP)
        fips_row_title(catalog, &(struct fips_row){.shader = subject.name}, text);
    else
        fips_keys[subject.by].title(NULL, catalog, subject.name, text);
    fips_line_label(&(struct fips_line){.catalog = catalog, .name = name}, &tag);
    const char *words = fips_text_string(&tag) + strspn(fips_text_string(&tag), " ");
    if (*words)
        fips_text_format(text, name->hash || name->label ? " (%s)" : " %s", words);
    fips_text_free(&tag);
}
