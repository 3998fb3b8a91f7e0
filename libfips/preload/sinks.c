#include "preload/sinks.h"

void fips_sinks_start(struct fips_process_sinks *sinks, struct fips_recorder *recorder,
                      struct fips_run *run, struct fips_hw_counter_selection *selection)
{
    const struct fips_settings *settings = fips_recorder_setup(recorder)->settings;
    sinks->capture.catalog = &run->catalog;
    fips_writer_open(&sinks->capture.writer, settings->output, sinks->launcher.run);
    struct fips_ring *ring = sinks->launcher.ring;
    bool has_launchers_settings =
        ring && sinks->launcher.session->analysis_key ==
                    fips_session_analysis_key(settings, &sinks->capture.writer.file);
    bool analyses_itself = !has_launchers_settings || fips_schedule_is_needed(settings);
    if (has_launchers_settings)
        run->catalog.sampling = sinks->launcher.session->sampling;
    if (ring)
        ring->analyses_itself = analyses_itself;
    sinks->capture.writer.ring.shared = ring;
    sinks->analysis.settings = settings;
    sinks->analysis.run = run;
    sinks->analysis.launcher = &sinks->launcher;
    sinks->analysis.capture = &sinks->capture;
    sinks->analysis.is_active = analyses_itself;
    fips_capture_begin_stream(&sinks->capture);
    sinks->schedule = (struct fips_schedule){recorder, run, &sinks->capture.writer};
    sinks->control = (struct fips_control){.settings = settings,
                                           .recorder = recorder,
                                           .counters = {selection, selection->names,
                                                        fips_hw_counter_selection_describe,
                                                        fips_hw_counter_selection_enable},
                                           .schedule = &sinks->schedule,
                                           .listener.run_folder = sinks->launcher.folder,
                                           .watchers = {.capture = &sinks->capture, .run = run}};
    sinks->monitor = (struct fips_monitor){.settings = settings,
                                           .recorder = recorder,
                                           .catalog = &run->catalog,
                                           .output = {.path = settings->monitor,
                                                      .launcher = &sinks->launcher,
                                                      .capture = &sinks->capture.writer}};

    /* They stop in reverse order: the monitor's last record still reaches the capture and control's
     * watchers, and the final report follows every warning. */
    fips_recorder_add_sink(recorder, &fips_own_analysis_sink, &sinks->analysis);
    if (settings->control)
        fips_recorder_add_sink(recorder, &fips_control_sink, &sinks->control);
    fips_recorder_add_sink(recorder, &fips_capture_sink, &sinks->capture);
    if (fips_schedule_is_needed(settings)) {
        fips_schedule_start(&sinks->schedule);
        fips_recorder_add_sink(recorder, &fips_schedule_sink, &sinks->schedule);
    }
    if (*settings->monitor)
        fips_recorder_add_sink(recorder, &fips_monitor_sink, &sinks->monitor);

    fips_recorder_start(recorder);
    if (*settings->monitor)
        fips_monitor_start(&sinks->monitor);
    if (settings->control)
        fips_control_start(&sinks->control);
}

void fips_sinks_forget(struct fips_process_sinks *sinks)
{
    fips_channel_close(&sinks->capture.writer.file);
    fips_channel_close(&sinks->monitor.output.file);
    fips_control_forget(&sinks->control);
}
