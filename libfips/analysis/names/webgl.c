#include "analysis/names/webgl.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/util.h"

/* A hash can only be matched against guesses. These are the uniforms that mark the materials and
 * effects of three.js, and some that hand-written shaders tend to have. */
static const char guesses[] =
    "map alphaMap aoMap bumpMap displacementMap emissiveMap envMap gradientMap lightMap matcap "
    "metalnessMap normalMap roughnessMap specularMap clearcoatMap clearcoatNormalMap "
    "transmissionMap transmissionSamplerMap thicknessMap iridescenceMap sheenColorMap "
    "anisotropyMap "
    "roughness metalness shininess clearcoat transmission iridescence sheenColor anisotropyVector "
    "ior alphaTest dashSize rotation size opacity boneTexture morphTargetsTexture batchingTexture "
    "clippingPlanes directionalShadowMap pointShadowMap spotShadowMap directionalLights "
    "pointLights spotLights hemisphereLights rectAreaLights lightProbe referencePosition "
    "shadow_pass t2D tCube tEquirect backgroundIntensity poleAxis tDiffuse tDepth tNormal tNoise "
    "tColor tArea tSearch tOld tNew colorTexture depthTexture maskTexture blurTexture1 "
    "bloomStrength luminosityThreshold gaussianCoefficients kernelRadius toneMappingExposure "
    "aperture edgeStrength mirrorSampler sunPosition turbidity resolution time uTime u_time iTime "
    "uResolution u_resolution iResolution uTexture u_texture uSampler iChannel0";

static uint32_t rotate(uint32_t word, int bits)
{
    return word << bits | word >> (32 - bits);
}

/* Firefox's: the first half of MurmurHash3_x86_128, with seed 0. */
static uint64_t firefox_hash(const char *name, size_t length)
{
    static const uint32_t factors[] = {0x239b961b, 0xab0e9789, 0x38b34ae5, 0xa1e38b93},
                          offsets[] = {0x561ccd1b, 0x0bcaa747, 0x96cd1c35, 0x32ac3b17};
    uint32_t lanes[4] = {0};
    for (size_t at = 0; at < length; at += sizeof lanes) {
        uint32_t block[4] = {0};
        memcpy(block, name + at, FIPS_MIN(length - at, sizeof block));
        for (int i = 0; i < 4; i++) {
            lanes[i] ^= rotate(block[i] * factors[i], 15 + i) * factors[(i + 1) % 4];
            if (length - at >= sizeof block)
                lanes[i] = (rotate(lanes[i], 19 - 2 * i) + lanes[(i + 1) % 4]) * 5 + offsets[i];
        }
    }
    uint32_t sum = 0, first = 0;
    for (int i = 0; i < 4; i++)
        sum += lanes[i] ^= (uint32_t)length;
    for (int i = 0; i < 4; i++) {
        uint32_t lane = i ? lanes[i] + sum : sum;
        lane = (lane ^ lane >> 16) * 0x85ebca6b;
        lane = (lane ^ lane >> 13) * 0xc2b2ae35;
        first += lanes[i] = lane ^ lane >> 16;
    }
    return (uint64_t)(lanes[1] + first) << 32 | first;
}

static bool starts_with(struct fips_token name, const char *prefix)
{
    return name.length > strlen(prefix) && memcmp(name.at, prefix, strlen(prefix)) == 0;
}

static void guess_hashed_names(struct fips_glsl_symbols *symbols)
{
    for (const char *cursor = guesses; *cursor;) {
        struct fips_token guess = fips_token_next(&cursor);
        char hashed[32];
        snprintf(hashed, sizeof hashed, "webgl_%" PRIx64, firefox_hash(guess.at, guess.length));
        uint32_t id = fips_glsl_find(symbols, hashed);
        if (id)
            symbols->all[id].name = guess;
    }
}

void fips_webgl_restore_names(struct fips_glsl_symbols *symbols)
{
    uint32_t hashed = 0, prefixed = 0, plain = 0;
    for (uint32_t id = 1; id <= symbols->count; id++) {
        struct fips_token name = symbols->all[id].name;
        hashed += starts_with(name, "webgl_");
        if (!(symbols->all[id].traits & FIPS_GLSL_UNIFORM))
            continue;
        prefixed += starts_with(name, "_u");
        plain +=
            !starts_with(name, "_u") && !starts_with(name, "angle") && !starts_with(name, "ANGLE");
    }
    for (uint32_t id = 1; prefixed && !plain && id <= symbols->count; id++) {
        struct fips_token *name = &symbols->all[id].name;
        if (starts_with(*name, "_u"))
            *name = (struct fips_token){name->kind, name->at + 2, name->length - 2};
    }
    if (hashed)
        guess_hashed_names(symbols);
}
