#include "diff/samples.h"

#include <stdlib.h>
#include <string.h>

#include "cli.h"
#include "model/keys.h"

static const int group_frames[ESTIMATOR_COUNT] = {
    [BY_MEAN] = 1, [BY_BEST_OF_5] = 5, [BY_BEST_OF_20] = 20};

/* Timed frames that are all charged at the cheapest one's time per call. */
struct group {
    double calls, least_ns;
    int frames;
};

/* A series while its capture is being read. */
struct track {
    struct series series; /* first, so that freeing the series frees the track */
    const struct process *process;
    const struct fips_row *row; /* any of those that it sums */
    uint64_t startup_merges;
    struct fips_rate frame; /* the timed calls of the frame in hand */
    struct group groups[ESTIMATOR_COUNT];
};

struct sampler {
    struct fips_map tracks;
    uint64_t block_frames, timed_frames;
};

static void add_rate(struct fips_rate *sum, struct fips_rate more)
{
    sum->calls += more.calls;
    sum->ns += more.ns;
}

/* NULL for a row with no GPU time of its own. After a start-up merge, a process starts new tracks.
 */
static struct track *track_for(struct sampler *sampler, const struct process *process, uint32_t id)
{
    const struct fips_row *row = &process->run.catalog.rows[id];
    if (row->base || !(fips_op_traits[row->op] & FIPS_ON_GPU))
        return NULL;
    uint64_t key =
        (uint64_t)process->index << 40 | process->startup_merges << 32 | row->shader << 8 | row->op;
    struct track *track = must(fips_map_object(&sampler->tracks, key, sizeof *track));
    track->process = process;
    track->row = row;
    track->startup_merges = process->startup_merges;
    return track;
}

static void double_blocks(struct sampler *sampler)
{
    sampler->block_frames *= 2;
    for (size_t i = 0; i < sampler->tracks.capacity; i++) {
        struct track *track = (void *)sampler->tracks.entries[i].value;
        for (int estimator = 0; track && estimator < ESTIMATOR_COUNT; estimator++) {
            struct fips_rate *blocks = track->series.blocks[estimator];
            for (int block = 1; block < BLOCKS; block++) {
                add_rate(&blocks[block / 2], blocks[block]);
                blocks[block] = (struct fips_rate){0};
            }
        }
    }
}

/* `weight` is the number of frames that this one stands for. */
static void close_frame(struct track *track, size_t block, double weight)
{
    double call_ns = track->frame.ns / track->frame.calls;
    for (int estimator = 0; estimator < ESTIMATOR_COUNT; estimator++) {
        struct group *group = &track->groups[estimator];
        group->least_ns = group->frames++ ? FIPS_MIN(group->least_ns, call_ns) : call_ns;
        group->calls += weight * track->frame.calls;
        if (group->frames < group_frames[estimator])
            continue;
        add_rate(&track->series.blocks[estimator][block],
                 (struct fips_rate){group->calls, group->calls * group->least_ns});
        *group = (struct group){0};
    }
    track->frame = (struct fips_rate){0};
}

static void add_frame(void *data, const struct process *process, const struct fips_frame *frame)
{
    struct sampler *sampler = data;
    if (!frame->number || frame->end == FIPS_END_EXIT)
        return;
    bool is_timed = false;
    for (const struct fips_cell *cell = frame->cells; cell < frame->cells + frame->cell_count;
         cell++) {
        struct track *track = track_for(sampler, process, cell->row);
        if (!track)
            continue;
        track->series.calls += (double)cell->calls;
        if (cell->timed_calls && frame->number != track->row->first_frame) {
            add_rate(&track->frame,
                     (struct fips_rate){(double)cell->timed_calls, (double)cell->gpu_ns});
            is_timed = true;
        }
    }
    if (!is_timed)
        return;
    if (sampler->timed_frames == BLOCKS * sampler->block_frames)
        double_blocks(sampler);
    size_t block = sampler->timed_frames++ / sampler->block_frames;
    for (size_t i = 0; i < frame->cell_count; i++) {
        struct track *track = track_for(sampler, process, frame->cells[i].row);
        if (track && track->frame.calls > 0)
            close_frame(track, block, FIPS_MAX(frame->one_in, 1));
    }
}

/* Call once the whole capture is read, since a program can be labelled after its first draw. */
static struct identity identify(const struct track *track)
{
    const struct fips_catalog *catalog = &track->process->run.catalog;
    const struct fips_name none = {0};
    const struct fips_name *name = track->row->shader ? &catalog->names[track->row->shader] : &none;
    struct fips_text title = {0};
    fips_row_title(catalog, track->row, &title);
    return (struct identity){
        .op = track->row->op,
        .title = must(title.bytes),
        .label = must(strdup(fips_catalog_string(catalog, name->label))),
        .hash = name->hash,
        .number = name->number,
        .is_linked = name->number || name->hash,
        /* Drivers hand out names in rising order, whereas ids follow first use. */
        .link_order = (uint64_t)track->process->index << 48 | (uint64_t)name->number << 16 |
                      track->row->shader};
}

static void free_series(struct series *series)
{
    free(series->identity.title);
    free(series->identity.label);
    free(series);
}

static int compare_link_order(const void *left, const void *right)
{
    const struct identity *a = &(*(struct series *const *)left)->identity;
    const struct identity *b = &(*(struct series *const *)right)->identity;
    if (a->link_order != b->link_order)
        return a->link_order < b->link_order ? -1 : 1;
    return (int)a->op - (int)b->op;
}

static void take_tracks(struct samples *samples, struct fips_map *tracks)
{
    samples->series = must(calloc(tracks->count + 1, sizeof(void *)));
    for (size_t i = 0; i < tracks->capacity; i++) {
        struct track *track = (void *)tracks->entries[i].value;
        if (!track || track->startup_merges != track->process->startup_merges) {
            free(track);
            continue;
        }
        track->series.identity = identify(track);
        track->series.calls /= (double)FIPS_MAX(samples->frames, 1);
        samples->series[samples->series_count++] = &track->series;
    }
    fips_map_clear(tracks, NULL);
    qsort(samples->series, samples->series_count, sizeof(void *), compare_link_order);
}

uint64_t identity_key(enum fips_op op, uint64_t number, const char *text)
{
    uint64_t seed = fips_random(&number) + op;
    return fips_hash(fips_random(&seed), text, strlen(text)) | 1;
}

/* The same for one program linked twice, or in two processes. */
static uint64_t content_key(const struct identity *identity)
{
    const char *name = identity->is_linked ? identity->label : identity->title;
    bool is_anonymous = identity->is_linked && !identity->hash;
    return identity_key(identity->op, is_anonymous ? identity->link_order : identity->hash, name);
}

static void merge_twins(struct samples *samples)
{
    struct fips_map firsts = {0};
    size_t kept = 0;
    for (size_t i = 0; i < samples->series_count; i++) {
        struct series *series = samples->series[i];
        uint64_t key = content_key(&series->identity);
        struct series *first = (void *)fips_map_get(&firsts, key);
        if (!first) {
            must_succeed(fips_map_put(&firsts, key, (uintptr_t)series));
            samples->series[kept++] = series;
            continue;
        }
        first->calls += series->calls;
        for (int estimator = 0; estimator < ESTIMATOR_COUNT; estimator++)
            for (int block = 0; block < BLOCKS; block++)
                add_rate(&first->blocks[estimator][block], series->blocks[estimator][block]);
        free_series(series);
    }
    samples->series_count = kept;
    fips_map_clear(&firsts, NULL);
}

static void describe_run(struct samples *samples, const struct capture *capture)
{
    size_t count;
    struct fips_source *sources = capture_sources(capture, &count);
    struct fips_summary summary;
    must_succeed(fips_summary_init(&summary, sources, count, &(struct fips_view){0}));
    *samples = (struct samples){.renderer = must(strdup(summary.renderer)),
                                .method = summary.method,
                                .frames = summary.sums.frames,
                                .timed_frames = summary.sums.timed_frames,
                                .frame_ms = summary.frame_ms.mean};
    for (size_t i = 0; i < count; i++)
        samples->frames -= sources[i].totals->sums.first_number == 0;
    fips_summary_free(&summary);
    free(sources);
}

bool samples_load(struct samples *samples, const char *path,
                  const struct capture_options *selection)
{
    struct sampler sampler = {.block_frames = 1};
    struct capture_options options = {
        .start = selection->start, .end = selection->end, .on_frame = add_frame, .data = &sampler};
    struct capture capture;
    if (!capture_load(&capture, path, &options)) {
        fips_map_clear(&sampler.tracks, free);
        return false;
    }
    describe_run(samples, &capture);
    samples->timed_frames = FIPS_MIN(samples->timed_frames, sampler.timed_frames);
    take_tracks(samples, &sampler.tracks);
    merge_twins(samples);
    capture_free(&capture);
    if (samples->frames)
        return true;
    complain("%s has no frames to compare%s", path,
             options.start || options.end ? " in that range" : " after frame 0, the start-up");
    samples_free(samples);
    return false;
}

void samples_free(struct samples *samples)
{
    for (size_t i = 0; i < samples->series_count; i++)
        free_series(samples->series[i]);
    free(samples->series);
    free(samples->renderer);
    *samples = (struct samples){0};
}
