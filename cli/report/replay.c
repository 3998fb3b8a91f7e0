#include "report/formats.h"

bool report_replay(const struct report *report, const char *path, struct capture_options callbacks)
{
    struct capture_options options = report->capture->options;
    options.quiet = true;
    options.on_frame = callbacks.on_frame;
    options.on_record = callbacks.on_record;
    options.data = callbacks.data;
    struct capture again;
    if (!capture_reload(&again, report->capture, &options))
        return false;
    capture_free(&again);
    return true;
}
