#include "analysis/why.h"

#include <inttypes.h>
#include <math.h>

#include "analysis/cpu_findings.h"
#include "analysis/driver_words.h"
#include "analysis/prose.h"

const char *const fips_why_stage_words[] = {"vertex", "fill", "shading", "texture"};

/* However small a triangle is, rasterising it costs about as much as this many pixels: llvmpipe
 * works in blocks of 4x4, and a GPU sets up one triangle in the time that it fills 16 or more. */
static const double pixels_per_primitive = 16;
static const double least_named_share = 0.1, least_doubted_share = 0.25, least_overdraw = 1.5,
                    least_listed_percent = 1;

/* A finished result goes before one that was only begun, and then a later before an earlier. */
static const struct fips_why *find(const struct fips_summary *summary, const struct fips_line *line)
{
    const struct fips_catalog *catalog = line->catalog;
    struct fips_subject subject = fips_subject_of_line(summary, line);
    const struct fips_why *best = NULL;
    uint64_t best_rank = 0;
    for (size_t i = 0; subject.name && catalog->results.last_why && i < FIPS_MAX_WHYS; i++) {
        const struct fips_result_head *head = &catalog->results.whys[i].head;
        uint64_t rank = (uint64_t)(head->rounds || head->refusal) << 62 | head->number;
        if (rank > best_rank && head->frame >= summary->sums.first_number &&
            head->frame <= summary->sums.last_number && fips_result_is_sound(catalog, head) &&
            fips_subject_identity(catalog, head->subject) ==
                fips_subject_identity(catalog, subject)) {
            best = &catalog->results.whys[i];
            best_rank = rank;
        }
    }
    return best;
}

static double ratio(const struct fips_why *why, enum fips_variant variant)
{
    return (double)why->ns[variant] / (double)why->ns[FIPS_VARIANT_AS_IS];
}

static double within(double share, double most)
{
    return FIPS_MAX(FIPS_MIN(share, most), 0);
}

/* The stages whose variant could not be made, or would have changed nothing. */
static unsigned find_joint_stages(const struct fips_why *why)
{
    bool hides_textures = !why->ns[FIPS_VARIANT_SMALL_TEXTURES] &&
                          (why->facts.kept_textures || why->facts.tiny_textures);
    unsigned stages = (why->ns[FIPS_VARIANT_FLAT] ? 0 : 1U << FIPS_WHY_FILL) |
                      (hides_textures ? 1U << FIPS_WHY_TEXTURE : 0);
    return stages ? stages | 1U << FIPS_WHY_SHADING : 0;
}

/* Shading is what the others leave. A flat program loses the vertex work whose results it does not
 * use, so where there is much of that, fill is what a scissor takes from the flat one. */
static void divide(const struct fips_why *why, struct fips_explanation *explanation)
{
    double *shares = explanation->shares;
    double left = 1 - (shares[FIPS_WHY_VERTEX] = within(ratio(why, FIPS_VARIANT_SCISSORED), 1));
    double texture =
        why->ns[FIPS_VARIANT_SMALL_TEXTURES] ? 1 - ratio(why, FIPS_VARIANT_SMALL_TEXTURES) : 0;
    double fill =
        within(ratio(why, FIPS_VARIANT_FLAT) - ratio(why, why->ns[FIPS_VARIANT_FLAT_SCISSORED]
                                                              ? FIPS_VARIANT_FLAT_SCISSORED
                                                              : FIPS_VARIANT_SCISSORED),
               left);
    double setup = pixels_per_primitive * (double)why->facts.primitives;
    double geometry = fill * setup / FIPS_MAX(setup + (double)why->facts.fragments, 1);
    shares[FIPS_WHY_VERTEX] += geometry;
    shares[FIPS_WHY_FILL] = fill - geometry;
    /* Textures cannot save more than the flat program does, which reads none. */
    shares[FIPS_WHY_TEXTURE] = within(texture, left - fill);
    explanation->joint_stages = find_joint_stages(why);
    *(explanation->joint_stages ? &explanation->joint_share : &shares[FIPS_WHY_SHADING]) =
        left - fill - shares[FIPS_WHY_TEXTURE];
}

static double repeated_ms(const struct fips_why *why)
{
    return (double)why->ns[FIPS_VARIANT_AS_IS] / 1e6;
}

static bool lacks_draws(const struct fips_explanation *explanation)
{
    const struct fips_result_head *head = &explanation->why->head;
    return head->repeats < fips_due_draws(head->draws, explanation->calls);
}

bool fips_why_explain(const struct fips_summary *summary, const struct fips_line *line,
                      struct fips_explanation *explanation)
{
    const struct fips_why *why = find(summary, line);
    const uint32_t *size = line->dispatches.group_size;
    *explanation = (struct fips_explanation){line->catalog, why, line->gpu_ms, line->calls,
                                             (uint64_t)size[0] * size[1] * size[2]};
    /* The draws that were left out may be the expensive ones. */
    if (!why || !why->head.rounds || !why->ns[FIPS_VARIANT_AS_IS] ||
        (lacks_draws(explanation) && repeated_ms(why) < line->gpu_ms / 2))
        return why;
    divide(why, explanation);
    const double *shares = explanation->shares;
    for (unsigned stage = 0; stage < FIPS_WHY_STAGES; stage++)
        if (shares[stage] > shares[explanation->stage])
            explanation->stage = stage;
    explanation->has_stage = shares[explanation->stage] >= explanation->joint_share;
    explanation->saving_ms = shares[explanation->stage] * line->gpu_ms;
    return true;
}

static uint64_t counted_draws(const struct fips_why *why)
{
    return why->count_repeats ? why->count_repeats : why->head.repeats;
}

/* What a scissor leaves is the vertex work and the cost of the draws themselves. */
const char *fips_why_phrase(const struct fips_explanation *explanation, enum fips_why_stage stage)
{
    static const char *const phrases[] = {"vertex work", "filling pixels", "shading",
                                          "texture reads"};
    static const char *const compute_phrases[] = {"", "starting workgroups",
                                                  "arithmetic and buffer access"};
    const struct fips_why *why = explanation->why;
    if (stage == FIPS_WHY_TEXTURE && why->facts.images)
        return why->facts.textures ? "texture reads and image access" : "image access";
    if (why->facts.is_compute && stage != FIPS_WHY_TEXTURE)
        return compute_phrases[stage];
    bool are_small =
        fips_draws_are_small((double)counted_draws(why), (double)why->facts.primitives);
    return stage == FIPS_WHY_VERTEX && are_small ? "the overhead of small draws" : phrases[stage];
}

static double overdraw(const struct fips_facts *facts)
{
    return facts->pixels ? (double)facts->fragments / (double)facts->pixels : NAN;
}

static struct fips_text *next_item(struct fips_text *list)
{
    fips_text_add(list, list->length ? ", " : "");
    return list;
}

static bool is_named(const struct fips_explanation *explanation, enum fips_why_stage stage)
{
    return explanation->shares[stage] >= least_named_share;
}

static void list_geometry(const struct fips_explanation *explanation, struct fips_text *list)
{
    const struct fips_facts *facts = &explanation->why->facts;
    bool are_tiny = facts->has_triangles && facts->fragments < facts->primitives;
    if (!facts->primitives || !(are_tiny || is_named(explanation, FIPS_WHY_VERTEX)))
        return;
    fips_text_format(list, "%" PRIu64 " %s", facts->primitives,
                     facts->has_triangles ? "triangles" : "points or lines");
    uint64_t draws = counted_draws(explanation->why);
    if (draws > 1)
        fips_text_format(list, " in %" PRIu64 " draws", draws);
    if (are_tiny)
        fips_text_add(list, facts->pixels ? ", smaller than a pixel on average" : ", none visible");
}

/* What the state shows that bears on that stage. */
static void list_facts(const struct fips_explanation *explanation, enum fips_why_stage stage,
                       struct fips_text *list)
{
    const struct fips_facts *facts = &explanation->why->facts;
    bool shades_more = is_named(explanation, FIPS_WHY_SHADING) &&
                       explanation->shares[FIPS_WHY_SHADING] > explanation->shares[FIPS_WHY_FILL];
    if (stage == (shades_more ? FIPS_WHY_SHADING : FIPS_WHY_FILL) && facts->pixels) {
        if (is_named(explanation, stage))
            fips_text_format(list, "%" PRIu64 " pixels", facts->pixels);
        if (overdraw(facts) >= least_overdraw)
            fips_prose_figure(next_item(list), "overdraw ", overdraw(facts), "x");
    }
    if (stage == FIPS_WHY_FILL && explanation->group_invocations && is_named(explanation, stage))
        fips_text_format(list, "%" PRIu64 " invocation%s in each", explanation->group_invocations,
                         explanation->group_invocations > 1 ? "s" : "");
    if (stage == FIPS_WHY_VERTEX)
        list_geometry(explanation, list);
    if (stage == FIPS_WHY_FILL && facts->is_blended)
        fips_text_add(next_item(list), "blended");
    if (stage == FIPS_WHY_FILL && facts->samples > 1)
        fips_text_format(next_item(list), "%" PRIu64 "x multisampled", facts->samples);
    if (stage == FIPS_WHY_TEXTURE && facts->texture_width && is_named(explanation, stage)) {
        if (facts->textures > 1)
            fips_text_format(list, "%" PRIu64 " textures, the largest ", facts->textures);
        fips_text_format(list, "%" PRIu64 "x%" PRIu64 "%s", facts->texture_width,
                         facts->texture_height, facts->lacks_mipmaps ? ", no mipmaps" : "");
    }
}

static enum fips_refusal refusal_of(const struct fips_explanation *explanation)
{
    const struct fips_why *why = explanation->why;
    if (why->head.refusal)
        return (enum fips_refusal)why->head.refusal;
    if (!why->head.rounds)
        return FIPS_NOT_REFUSED;
    if (lacks_draws(explanation) && !explanation->joint_share)
        return FIPS_REFUSED_OTHER_FRAMES;
    if (!why->ns[FIPS_VARIANT_FLAT])
        return why->is_binary ? FIPS_REFUSED_BINARY : FIPS_REFUSED_NO_COPY;
    return explanation->joint_stages ? FIPS_REFUSED_SAME_TEXTURES : FIPS_NOT_REFUSED;
}

static void add_joint_share(const struct fips_explanation *explanation, struct fips_text *text)
{
    bool has_fill = explanation->joint_stages >> FIPS_WHY_FILL & 1,
         has_texture = explanation->joint_stages >> FIPS_WHY_TEXTURE & 1;
    if (explanation->joint_share >= least_named_share)
        fips_text_format(text, ", %d%% in %s or shading",
                         fips_prose_percent(explanation->joint_share),
                         !has_texture ? "filling"
                         : has_fill   ? "filling, texture reads"
                                      : "texture reads");
}

void fips_why_sentence(const struct fips_explanation *explanation, struct fips_text *text)
{
    fips_subject_name(explanation->catalog, explanation->why->head.subject, text);
    fips_prose_figure(text, ": ", explanation->gpu_ms, " ms");
    if (!explanation->has_stage) {
        enum fips_refusal refusal = refusal_of(explanation);
        bool is_partly = refusal == FIPS_REFUSED_SAME_TEXTURES || explanation->joint_share > 0;
        if (is_partly)
            add_joint_share(explanation, text);
        fips_text_format(text, ", not explained%s: %s", is_partly ? " further" : "",
                         refusal ? fips_refusal_reasons[refusal]
                                 : "its scene has to run for longer");
        return;
    }
    const double *shares = explanation->shares;
    struct fips_text facts = {0};
    for (unsigned left = (1U << FIPS_WHY_STAGES) - 1; left;) {
        int largest = __builtin_ctz(left);
        for (int stage = 0; stage < FIPS_WHY_STAGES; stage++)
            largest = left >> stage & 1 && shares[stage] > shares[largest] ? stage : largest;
        left &= ~(1U << largest);
        if (!is_named(explanation, largest))
            break;
        fips_text_format(text, ", %d%% in %s", fips_prose_percent(shares[largest]),
                         fips_why_phrase(explanation, largest));
        fips_text_clear(&facts);
        list_facts(explanation, largest, &facts);
        if (facts.length)
            fips_text_format(text, " (%s)", facts.bytes);
    }
    add_joint_share(explanation, text);
    fips_text_free(&facts);
}

static void add_doubts(const struct fips_explanation *explanation, struct fips_text *text)
{
    const struct fips_why *why = explanation->why;
    if (why->has_branches && explanation->shares[FIPS_WHY_TEXTURE] >= least_doubted_share)
        fips_text_add(text, " The shader branches, so its share for textures may include work that "
                            "black ones let it skip.");
    if (ratio(why, FIPS_VARIANT_SMALL_TEXTURES) > 1 + least_doubted_share)
        fips_text_add(text, " Black textures made it slower, so their share is unknown.");
    if (why->facts.kept_textures && why->ns[FIPS_VARIANT_SMALL_TEXTURES])
        fips_text_add(text,
                      " Some textures could not be replaced, so their reads count as shading.");
    if (!why->facts.is_compute && why->count_repeats &&
        why->count_repeats < fips_due_draws(why->count_draws, explanation->calls))
        fips_text_format(
            text, " Pixels and primitives were counted in only %" PRIu64 " of %" PRIu64 " draws.",
            why->count_repeats, fips_due_draws(why->count_draws, explanation->calls));
    else if (!why->facts.is_compute &&
             fips_frame_is_short((uint64_t)(explanation->calls + 0.5), (double)why->count_draws))
        fips_text_format(text,
                         " Pixels and primitives are those of a frame with %" PRIu64
                         " draw%s, which is more than the mean.",
                         why->count_draws, why->count_draws > 1 ? "s" : "");
    if (lacks_draws(explanation))
        fips_text_format(text, " This rests on %" PRIu64 " of %" PRIu64 " %s: %s.",
                         why->head.repeats, fips_due_draws(why->head.draws, explanation->calls),
                         fips_calls_word(why->facts.is_compute),
                         fips_refusal_reasons[why->head.refusal ? why->head.refusal
                                                                : FIPS_REFUSED_OTHER_FRAMES]);
    else if (repeated_ms(why) > 3 * explanation->gpu_ms ||
             repeated_ms(why) < explanation->gpu_ms / 3)
        fips_prose_figure(text, " Repeated alone it took ", repeated_ms(why),
                          " ms, so the split is uncertain.");
    else if (why->head.rounds == 1)
        fips_text_add(text, " A longer run would check this first round.");
}

static void add_code(const struct fips_explanation *explanation, struct fips_text *text)
{
    const struct fips_why *why = explanation->why;
    bool is_vertex = explanation->has_stage && explanation->stage == FIPS_WHY_VERTEX;
    const struct fips_code_facts *code = is_vertex ? &why->vertex_code : &why->code;
    if (!fips_code_is_known(code))
        return;
    fips_text_format(text, "%sThe driver compiles its %s shader to ", text->length ? " " : "",
                     is_vertex               ? "vertex"
                     : why->facts.is_compute ? "compute"
                                             : "fragment");
    fips_code_describe(code, NULL, text);
    fips_text_add(text, ".");
}

void fips_why_details(const struct fips_explanation *explanation, struct fips_text *text)
{
    if (!explanation->has_stage) {
        add_code(explanation, text);
        return;
    }
    fips_prose_figure(text, "At most ", explanation->saving_ms, " ms to save in ");
    fips_text_format(text, "%s.", fips_why_phrase(explanation, explanation->stage));
    struct fips_text all = {0}, own = {0};
    for (int stage = 0; stage < FIPS_WHY_STAGES; stage++) {
        fips_text_clear(&own);
        if (!is_named(explanation, stage))
            list_facts(explanation, stage, &own);
        if (own.length)
            fips_text_add(next_item(&all), own.bytes);
    }
    if (all.length)
        fips_text_format(text, " Also: %s.", all.bytes);
    add_code(explanation, text);
    if (explanation->why->is_binary)
        fips_text_format(text, " No more can be told: %s.",
                         fips_refusal_reasons[FIPS_REFUSED_BINARY]);
    add_doubts(explanation, text);
    fips_text_free(&all);
    fips_text_free(&own);
}

static double unless_zero(uint64_t value, double unit)
{
    return value ? (double)value / unit : NAN;
}

static void add_facts(const struct fips_facts *facts, struct fips_text *json)
{
    fips_prose_number(json, "pixels", unless_zero(facts->pixels, 1), 0);
    fips_prose_number(json, "overdraw", overdraw(facts), 2);
    fips_prose_number(json, "primitives", unless_zero(facts->primitives, 1), 0);
    fips_prose_flag(json, "blended", facts->is_blended);
    fips_prose_number(json, "samples", (double)FIPS_MAX(facts->samples, 1), 0);
    fips_prose_number(json, "texture_width", unless_zero(facts->texture_width, 1), 0);
    fips_prose_number(json, "texture_height", unless_zero(facts->texture_height, 1), 0);
    fips_prose_flag(json, "lacks_mipmaps", facts->lacks_mipmaps);
}

void fips_why_json(const struct fips_explanation *explanation, struct fips_text *json)
{
    const struct fips_why *why = explanation->why;
    bool has_stage = explanation->has_stage;
    enum fips_refusal refusal = refusal_of(explanation);
    struct fips_text text = {0};
    fips_text_add(json, "{");
    fips_prose_string(json, "stage", has_stage ? fips_why_stage_words[explanation->stage] : NULL);
    fips_why_sentence(explanation, &text);
    fips_prose_string(json, "text", fips_text_string(&text));
    fips_text_clear(&text);
    fips_why_details(explanation, &text);
    fips_prose_string(json, "details", fips_text_string(&text));
    fips_text_free(&text);
    fips_prose_string(json, "refusal", refusal ? fips_refusal_words[refusal] : NULL);
    fips_prose_number(json, "saving_ms", has_stage ? explanation->saving_ms : NAN, 4);
    for (int stage = 0; stage < FIPS_WHY_STAGES; stage++) {
        bool is_known = has_stage && !(explanation->joint_stages >> stage & 1);
        fips_text_format(&text, "%s_percent", fips_why_stage_words[stage]);
        fips_prose_number(json, fips_text_string(&text),
                          is_known ? 100 * explanation->shares[stage] : NAN, 1);
        fips_text_free(&text);
    }
#define X(id, word)                                                                                \
    fips_prose_number(json, #word "_ms", unless_zero(why->ns[FIPS_VARIANT_##id], 1e6), 4);
    FIPS_VARIANTS(X)
#undef X
    fips_prose_number(json, "rounds", (double)why->head.rounds, 0);
    fips_prose_number(json, "draws", unless_zero(why->head.repeats, 1), 0);
    fips_prose_number(json, "counted_draws", unless_zero(why->count_repeats, 1), 0);
    add_facts(&why->facts, json);
    fips_code_json(json, "code", &why->code);
    fips_code_json(json, "vertex_code", &why->vertex_code);
    fips_text_add(json, "}");
}

static void print_one(const struct fips_explanation *explanation, struct fips_text *out)
{
    struct fips_text words = {0};
    fips_why_sentence(explanation, &words);
    fips_prose_wrap(out, 4, &words);
    fips_why_details(explanation, &words);
    fips_prose_wrap(out, 6, &words);
    fips_text_free(&words);
}

typedef void (*explanation_writer)(const struct fips_explanation *, struct fips_text *);

/* With `waiting`, it counts the lines that await their first result, instead of writing them. */
static void write_each(struct fips_text *out, const struct fips_source *source, enum fips_by by,
                       explanation_writer write, const char *joint, size_t *waiting)
{
    if (!source->catalog->results.last_why)
        return;
    struct fips_summary summary;
    struct fips_view view = {.by = by == FIPS_BY_DRAW ? by : FIPS_BY_OP};
    bool is_built = fips_summary_init(&summary, source, 1, &view);
    for (size_t i = 0, written = 0; is_built && i < summary.line_count; i++) {
        struct fips_explanation explanation;
        /* An early guess may have taken up a row that turned out to be small. */
        if (summary.lines[i].percent < least_listed_percent ||
            !fips_why_explain(&summary, &summary.lines[i], &explanation))
            continue;
        if (waiting && !explanation.has_stage && !refusal_of(&explanation)) {
            ++*waiting;
            continue;
        }
        fips_text_add(out, written++ ? joint : "");
        write(&explanation, out);
    }
    fips_summary_free(&summary);
}

void fips_why_print(struct fips_text *out, const struct fips_source *source, enum fips_by by)
{
    struct fips_text body = {.columns = out->columns};
    size_t waiting = 0;
    write_each(&body, source, by, print_one, "", &waiting);
    struct fips_text words = {0};
    if (waiting)
        fips_text_format(&words, "%zu%s row%s not explained: the scene has to run for longer",
                         waiting, body.length ? " more" : "", waiting > 1 ? "s are" : " is");
    fips_prose_wrap(&body, 4, &words);
    fips_text_free(&words);
    if (body.length)
        fips_text_format(out, "  Why:\n%s", body.bytes);
    fips_text_free(&body);
}

void fips_why_list(struct fips_text *json, const struct fips_source *source, enum fips_by by)
{
    fips_text_add(json, "[");
    write_each(json, source, by, fips_why_json, ",", NULL);
    fips_text_add(json, "]");
}
