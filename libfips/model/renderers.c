#include "model/renderers.h"

#include <string.h>

static bool mentions(const char *renderer, const char *const *words)
{
    for (; *words; words++)
        if (strstr(renderer, *words))
            return true;
    return false;
}

bool fips_renderer_is_software(const char *renderer)
{
    static const char *const words[] = {"llvmpipe",
                                        "LLVMPIPE",
                                        "softpipe",
                                        "lavapipe",
                                        "SwiftShader",
                                        "SWR",
                                        "Software Rasterizer",
                                        "Microsoft Basic Render Driver",
                                        NULL};
    return mentions(renderer, words);
}

bool fips_renderer_may_have_threads(const char *renderer)
{
    return mentions(renderer, (const char *const[]){"llvmpipe", "LLVMPIPE", "lavapipe", NULL});
}

bool fips_renderer_is_plain_software(const char *renderer)
{
    return strstr(renderer, "llvmpipe") == renderer || strstr(renderer, "softpipe") == renderer;
}

bool fips_renderer_is_tiler(const char *renderer)
{
    static const char *const words[] = {"Mali", "Adreno", "FD3", "FD4",   "FD5",     "FD6",
                                        "FD7",  "V3D",    "VC4", "Apple", "PowerVR", NULL};
    return mentions(renderer, words);
}
