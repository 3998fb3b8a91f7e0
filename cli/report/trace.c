/* Chrome trace JSON, for Perfetto. Times are microseconds on CLOCK_MONOTONIC. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/keys.h"
#include "cli.h"
#include "report/cpu.h"
#include "report/moments.h"

/* Past any thread id. A GPU context's track is this plus its number. */
enum {
    FRAMES_TRACK = 1 << 30,
    SAMPLES_TRACK = FRAMES_TRACK + (1 << 29) /* plus the thread's number in the catalog */
};

struct track {
    uint32_t pid, id;
    uint64_t end_ns; /* of its last slice */
    size_t depth;
    uint32_t groups[MAX_PATH_DEPTH];
};

struct trace {
    FILE *out;
    const struct report *report;
    struct fips_map tracks;
    struct fips_text name, draw, quoted; /* `draw` explains a span that is one */
    uint64_t events, spans, omitted_spans, damaged;
};

static void write_string(struct trace *trace, const char *key, const char *string)
{
    fips_text_clear(&trace->quoted);
    char *shown = printable(string);
    fips_text_json(&trace->quoted, shown, strlen(shown));
    free(shown);
    fprintf(trace->out, "\"%s\":%s", key, fips_text_string(&trace->quoted));
}

static void write_time(struct trace *trace, const char *key, uint64_t ns)
{
    fprintf(trace->out, ",\"%s\":%" PRIu64 ".%03" PRIu64, key, ns / 1000, ns % 1000);
}

/* Leaves the event's object open. */
static void begin_event(struct trace *trace, const struct track *track, char phase,
                        const char *name, uint64_t ns)
{
    fprintf(trace->out, "%s\n{\"ph\":\"%c\",\"pid\":%" PRIu32 ",\"tid\":%" PRIu32 ",",
            trace->events++ ? "," : "", phase, track->pid, track->id);
    write_string(trace, "name", name);
    write_time(trace, "ts", ns);
}

static void write_metadata(struct trace *trace, const struct track *track, const char *what,
                           const char *name)
{
    begin_event(trace, track, 'M', what, 0);
    fputs(",\"args\":{", trace->out);
    write_string(trace, "name", name);
    fputs("}}", trace->out);
}

static struct track *track_for(struct trace *trace, const struct process *process, uint32_t id)
{
    const struct fips_catalog *catalog = &process->run.catalog;
    struct track *track =
        must(fips_map_object(&trace->tracks, (uint64_t)process->index << 32 | id, sizeof *track));
    if (track->id)
        return track;
    track->pid = catalog->pid;
    track->id = id;
    if (id < FRAMES_TRACK)
        return track; /* Viewers name a thread by its id. */
    char *name = id == FRAMES_TRACK    ? format_string("Frames")
                 : id >= SAMPLES_TRACK ? format_string("CPU samples of %s",
                                                       cpu_thread_name(catalog, id - SAMPLES_TRACK))
                                       : format_string("GPU context %" PRIu32, id - FRAMES_TRACK);
    write_metadata(trace, track, "thread_name", name);
    free(name);
    if (id == FRAMES_TRACK)
        write_metadata(trace, track, "process_name",
                       fips_catalog_string(catalog, catalog->command));
    return track;
}

static void close_groups(struct trace *trace, struct track *track, size_t depth)
{
    for (; track->depth > depth; track->depth--) {
        begin_event(trace, track, 'E', "", track->end_ns);
        fputc('}', trace->out);
    }
}

/* Viewers drop slices that overlap, as those placed by two readings of the GPU's clock can. So this
 * returns the time at which they were opened. */
static uint64_t open_groups(struct trace *trace, struct track *track, const struct path *groups,
                            uint64_t start_ns)
{
    size_t common = 0;
    while (common < FIPS_MIN(track->depth, groups->depth) &&
           track->groups[common] == groups->ids[common])
        common++;
    close_groups(trace, track, common);
    start_ns = FIPS_MAX(start_ns, track->end_ns);
    for (; track->depth < groups->depth; track->depth++) {
        track->groups[track->depth] = groups->ids[track->depth];
        begin_event(trace, track, 'B', groups->names[track->depth], start_ns);
        fputc('}', trace->out);
    }
    return start_ns;
}

/* A sample stands for the period before it, as far as that lies in its frame. */
static void write_samples(struct trace *trace, const struct process *process,
                          const struct fips_frame *frame)
{
    for (size_t i = 0; i < frame->cpu_cell_count; i++) {
        const struct fips_cpu_cell *sample = &frame->cpu_cells[i];
        if (sample->kind != FIPS_CPU_SAMPLE)
            continue;
        struct track *track = track_for(trace, process, SAMPLES_TRACK + sample->thread);
        uint64_t start_ns =
            FIPS_MAX(fips_minus_or_zero(sample->at_ns, sample->ns), frame->start_ns);
        if (start_ns > track->end_ns + sample->ns / 2)
            close_groups(trace, track, 0);
        struct path functions;
        path_of_stack(&functions, &process->run.catalog, sample->id);
        start_ns = open_groups(trace, track, &functions, start_ns);
        track->end_ns = FIPS_MAX(sample->at_ns, start_ns);
    }
    for (size_t i = 0; i < frame->cpu_cell_count; i++)
        if (frame->cpu_cells[i].kind == FIPS_CPU_SAMPLE)
            close_groups(trace,
                         track_for(trace, process, SAMPLES_TRACK + frame->cpu_cells[i].thread), 0);
}

static void write_span(struct trace *trace, struct track *track, const struct path *groups,
                       uint64_t start_ns, uint64_t ns, uint32_t calls)
{
    start_ns = open_groups(trace, track, groups, start_ns);
    begin_event(trace, track, 'X', fips_text_string(&trace->name), start_ns);
    write_time(trace, "dur", ns);
    fprintf(trace->out, ",\"args\":{\"calls\":%" PRIu32 "%s", calls, trace->draw.length ? "," : "");
    if (trace->draw.length)
        write_string(trace, "draw", trace->draw.bytes);
    fputs("}}", trace->out);
    track->end_ns = start_ns + ns;
}

static void write_spans(struct trace *trace, const struct process *process,
                        const struct fips_frame *frame)
{
    const struct fips_catalog *catalog = &process->run.catalog;
    for (size_t i = 0; i < frame->span_count; i++) {
        const struct fips_frame_span *span = &frame->spans[i];
        struct path groups;
        const struct fips_row *row = &catalog->rows[span->row];
        path_of_groups(&groups, catalog, row);
        fips_text_clear(&trace->name);
        fips_text_clear(&trace->draw);
        if (row->draw) {
            draw_labelled_title(catalog, row, &trace->name);
            fips_draw_explain(catalog, &catalog->names[row->draw], &trace->draw);
        } else {
            row_labelled_title(catalog, row, &trace->name);
        }
        write_span(trace, track_for(trace, process, span->thread), &groups, span->cpu_start_ns,
                   span->cpu_ns, span->calls);
        if (span->gpu_start_ns)
            write_span(trace, track_for(trace, process, FRAMES_TRACK + span->context), &groups,
                       span->gpu_start_ns, span->gpu_ns, span->calls);
    }
    /* The next frame with spans may be much later. */
    for (size_t i = 0; i < frame->span_count; i++) {
        const struct fips_frame_span *span = &frame->spans[i];
        close_groups(trace, track_for(trace, process, span->thread), 0);
        if (span->gpu_start_ns)
            close_groups(trace, track_for(trace, process, FRAMES_TRACK + span->context), 0);
    }
    trace->spans += frame->span_count;
    trace->omitted_spans += frame->omitted_spans;
}

/* Perfetto appends the value's key to the track's name, so the title's last word is the key. */
static void write_counter(struct trace *trace, const struct track *track, const char *title,
                          uint64_t ns, double value)
{
    const char *unit = strrchr(title, ' ') + 1;
    char name[MAX_FIGURE_TITLE_BYTES];
    snprintf(name, sizeof name, "%.*s", (int)(unit - 1 - title), title);
    begin_event(trace, track, 'C', name, ns);
    fprintf(trace->out, ",\"args\":{\"%s\":%.12g}}", unit, value);
}

static void write_counters(struct trace *trace, const struct track *track,
                           const struct fips_frame *frame)
{
    const union fips_counters *counters = &frame->counters;
    const struct {
        const char *title;
        double value;
    } values[] = {
        {"Frame time ms", (double)frame->duration_ns / 1e6},
        {"Draw calls /frame", (double)counters->draw_calls},
        {"Triangles /frame", (double)counters->triangles},
        {"Uploads bytes/frame",
         (double)(counters->buffer_upload_bytes + counters->texture_upload_bytes)},
        {"Requested memory bytes", (double)frame->memory.live[FIPS_MEMORY_TOTAL]},
    };
    for (size_t i = 0; i < FIPS_COUNT(values); i++)
        write_counter(trace, track, values[i].title, frame->start_ns, values[i].value);
}

static bool is_shown(const struct trace *trace, const struct process *process)
{
    const struct capture *whole = trace->report->capture;
    /* A capture that is still being written may have grown since the first reading. */
    return process->index < whole->process_count &&
           !(whole->options.start && process_is_loading(process));
}

static void write_frame(void *data, const struct process *process, const struct fips_frame *frame,
                        const struct fips_hitch *hitch)
{
    struct trace *trace = data;
    if (!is_shown(trace, process))
        return;
    struct track *track = track_for(trace, process, FRAMES_TRACK);
    if (process_counts_frame(process, frame)) {
        char *name = format_string("Frame %" PRIu64, frame->number);
        begin_event(trace, track, 'X', name, frame->start_ns);
        free(name);
        write_time(trace, "dur", frame->duration_ns);
        fprintf(trace->out, ",\"args\":{\"timed\":%s}}", frame->timed ? "true" : "false");
        write_counters(trace, track, frame);
    }
    write_spans(trace, process, frame);
    write_samples(trace, process, frame);
}

struct usage_event {
    struct trace *trace;
    const struct track *track;
    struct usage_period period;
};

/* A viewer holds a counter's value until its next event, so it goes at the period's start. */
static void write_usage_figure(void *data, const char *key, const char *title, double value)
{
    const struct usage_event *event = data;
    write_counter(event->trace, event->track, title, event->period.start_ns, value);
}

static bool write_usage(struct trace *trace, const struct process *process, const json_t *record)
{
    struct usage_event event = {.trace = trace, .track = track_for(trace, process, FRAMES_TRACK)};
    if (!usage_period_read(record, &event.period))
        return false;
    usage_each_figure(record, write_usage_figure, &event);
    return true;
}

static bool write_mark(struct trace *trace, const struct process *process, const json_t *record)
{
    struct mark mark;
    /* Without its time, it would stretch the trace back to the machine's start. */
    if (!mark_read(record, &mark) || !mark.at_ns)
        return false;
    begin_event(trace, track_for(trace, process, FRAMES_TRACK), 'i',
                *mark.text ? mark.text : "Mark", mark.at_ns);
    fprintf(trace->out, ",\"cat\":\"mark\",\"s\":\"p\",\"args\":{\"frame\":%" PRIu64 "}}",
            process_is_loading(process) ? 0 : mark.frame);
    return true;
}

static void write_record(void *data, const struct process *process, const char *type,
                         const json_t *record)
{
    struct trace *trace = data;
    if (!is_shown(trace, process))
        return;
    if (strcmp(type, "usage") == 0)
        trace->damaged += !write_usage(trace, process, record);
    else if (strcmp(type, "mark") == 0)
        trace->damaged += !write_mark(trace, process, record);
}

bool report_trace(const struct report *report, const char *path, FILE *out)
{
    static const char no_spans[] =
        "the trace has frames and counters only; record spans with --timeline";
    struct trace trace = {.out = out, .report = report};
    fputs("{\"displayTimeUnit\":\"ms\",\"traceEvents\":[", out);
    bool read =
        report_replay(report, path,
                      (struct capture_options){
                          .on_frame = write_frame, .on_record = write_record, .data = &trace});
    fprintf(out, "\n],\"otherData\":{\"omitted_spans\":%" PRIu64 ",\"note\":\"%s\"}}\n",
            trace.omitted_spans, trace.spans ? "" : no_spans);
    moments_complain(path, trace.damaged);
    if (read && !trace.spans)
        complain("warning: %s", no_spans);
    if (trace.omitted_spans)
        complain("warning: %" PRIu64
                 " spans past the first %d of their frames are not in the trace",
                 trace.omitted_spans, FIPS_MAX_FRAME_SPANS);
    fips_map_clear(&trace.tracks, free);
    fips_text_free(&trace.name);
    fips_text_free(&trace.draw);
    fips_text_free(&trace.quoted);
    return read;
}
