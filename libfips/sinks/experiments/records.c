#include "sinks/experiments/records.h"

static struct fips_text *begin(struct fips_writer *writer, const char *type,
                               struct fips_subject subject, uint64_t refusal)
{
    struct fips_text *out = fips_writer_begin(writer, type);
    if (out) {
        fips_write_string(out, "by", fips_by_words[subject.by]);
        fips_write_integer(out, "name", subject.name);
        fips_write_string(out, "refusal", fips_refusal_words[refusal]);
    }
    return out;
}

static void end(struct fips_writer *writer)
{
    fips_writer_end(writer);
    fips_writer_flush(writer);
}

static void write_fields(struct fips_text *out, const struct fips_result_field *fields,
                         const void *result)
{
    for (; fields->word; fields++)
        fips_write_integer(out, fields->word,
                           *(const uint64_t *)((const char *)result + fields->offset));
}

void fips_record_why(struct fips_writer *writer, const struct fips_why *why)
{
    struct fips_text *out = begin(writer, "why", why->head.subject, why->head.refusal);
    if (!out)
        return;
    write_fields(out, fips_why_fields, why);
    end(writer);
}

void fips_record_trial(struct fips_writer *writer, const struct fips_catalog *catalog,
                       const struct fips_trial *trial)
{
    struct fips_text *out = begin(writer, "trial", trial->head.subject, trial->head.refusal);
    if (!out)
        return;
    write_fields(out, fips_trial_fields, trial);
    fips_write_key(out, "differing_outputs");
    fips_outputs_json(out, trial->differing_outputs);
    fips_write_key(out, "not_compared");
    fips_outputs_json(out, trial->not_compared);
    fips_write_string(out, "file", fips_catalog_string(catalog, (uint32_t)trial->file));
    fips_write_string(out, "log", fips_catalog_string(catalog, (uint32_t)trial->log));
    end(writer);
}

void fips_record_picture(struct fips_writer *writer, const struct fips_task *task,
                         const struct fips_task_result *result)
{
    struct fips_text *out = begin(writer, "picture", task->subject, result->refusal);
    if (!out)
        return;
    fips_write_integer(out, "frame", task->frame);
    fips_write_integer(out, "draws", result->draws);
    fips_write_integer(out, "repeats", result->repeats);
    if (result->repeats)
        fips_picture_write(&result->pixels, out);
    end(writer);
}

void fips_record_comparison(struct fips_writer *writer, const struct fips_task *task,
                            uint64_t trial, const struct fips_comparison *comparison)
{
    struct fips_text *out = comparison->before && comparison->after && comparison->difference
                                ? fips_writer_begin(writer, "comparison")
                                : NULL;
    if (!out)
        return;
    fips_write_integer(out, "frame", task->frame);
    fips_write_integer(out, "trial", trial);
    fips_comparison_write(comparison, out);
    end(writer);
}
