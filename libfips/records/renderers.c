#include "records/renderers.h"

#include <string.h>

#include "base/util.h"

static const struct {
    const char *word;
    unsigned quirks;
    unsigned leading_quirks; /* more, if the string begins with the word */
} renderers[] = {
    {"llvmpipe", FIPS_QUIRK_SOFTWARE | FIPS_QUIRK_RENDER_THREADS, FIPS_QUIRK_NO_LAYER},
    {"LLVMPIPE", FIPS_QUIRK_SOFTWARE | FIPS_QUIRK_RENDER_THREADS, 0},
    {"lavapipe", FIPS_QUIRK_SOFTWARE | FIPS_QUIRK_RENDER_THREADS, 0},
    {"softpipe", FIPS_QUIRK_SOFTWARE, FIPS_QUIRK_NO_LAYER | FIPS_QUIRK_IMMEDIATE},
    {"SwiftShader", FIPS_QUIRK_SOFTWARE, 0},
    {"SWR", FIPS_QUIRK_SOFTWARE, 0},
    {"Software Rasterizer", FIPS_QUIRK_SOFTWARE, 0},
    {"Microsoft Basic Render Driver", FIPS_QUIRK_SOFTWARE, 0},
    {"Mesa Intel", 0, FIPS_QUIRK_COMPUTE_BATCH | FIPS_QUIRK_GUARDED_COUNTERS},
    {"NVIDIA", 0, FIPS_QUIRK_NVIDIA_DRIVER},
    {"GeForce", 0, FIPS_QUIRK_NVIDIA_DRIVER},
    {"Quadro", 0, FIPS_QUIRK_NVIDIA_DRIVER},
    {"Tesla", 0, FIPS_QUIRK_NVIDIA_DRIVER},
    {"TITAN", 0, FIPS_QUIRK_NVIDIA_DRIVER},
    {"GRID", 0, FIPS_QUIRK_NVIDIA_DRIVER},
    {"Mali", FIPS_QUIRK_TILER, 0},
    {"Adreno", FIPS_QUIRK_TILER, 0},
    {"FD", 0, FIPS_QUIRK_TILER}, /* freedreno: FD220, FD650, FDA32 */
    {"V3D", FIPS_QUIRK_TILER, 0},
    {"VC4", FIPS_QUIRK_TILER, 0},
    {"Apple", FIPS_QUIRK_TILER, 0},
    {"PowerVR", FIPS_QUIRK_TILER, 0},
};

bool fips_renderer_has(const char *renderer, unsigned wanted)
{
    unsigned quirks = 0;
    for (size_t i = 0; i < FIPS_COUNT(renderers); i++) {
        const char *found = strstr(renderer, renderers[i].word);
        quirks |= found ? renderers[i].quirks : 0;
        quirks |= found == renderer ? renderers[i].leading_quirks : 0;
    }
    return quirks & wanted;
}
