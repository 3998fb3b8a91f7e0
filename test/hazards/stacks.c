/* Draws from stacks that cannot be unwound to their end, and from code that comes and goes. */
#include <dlfcn.h>
#include <string.h>
#include <sys/mman.h>

#include "cases.h"
#include "scene.h"

#ifdef __x86_64__
/* As at the bottom of a fiber, the unwind table leads to something that is no return address. */
void call_above_junk(const struct scene *scene, void (*draw)(const struct scene *scene));
__asm__(".text\n"
        "call_above_junk:\n"
        ".cfi_startproc\n"
        "push $0x1234\n"
        "call *%rsi\n"
        "pop %rax\n"
        "ret\n"
        ".cfi_endproc\n");

static void draw_above_junk(const struct scene *scene)
{
    call_above_junk(scene, scene_draw);
}

static void fiber(void)
{
    struct scene scene = scene_open(API_COMPAT);
    scene_play_with(&scene, draw_above_junk);
}

static void (*generated)(const struct scene *scene, void (*draw)(const struct scene *scene));

static void draw_from_generated_code(const struct scene *scene)
{
    generated(scene, scene_draw);
}

static void jit(void)
{
    /* push %rax; call *%rsi; pop %rax; ret */
    static const unsigned char code[] = {0x50, 0xff, 0xd6, 0x58, 0xc3};
    void *page =
        mmap(NULL, sizeof code, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(page != MAP_FAILED);
    memcpy(page, code, sizeof code);
    /* Processors with protection keys make this unreadable. */
    CHECK(mprotect(page, sizeof code, PROT_EXEC) == 0);
    generated = page;
    struct scene scene = scene_open(API_COMPAT);
    scene_play_with(&scene, draw_from_generated_code);
}
#define X86_64_CASES CASE(fiber), CASE(jit),
#else
#define X86_64_CASES
#endif

static __attribute__((noinline)) void draw_nothing_from(unsigned path, int depth)
{
    static volatile int branches[2];
    if (!depth) {
        glDrawArrays(GL_TRIANGLES, 0, 0);
        branches[0] = 0;
    } else if (path % 2) {
        draw_nothing_from(path / 2, depth - 1);
        branches[0]++;
    } else {
        draw_nothing_from(path / 2, depth - 1);
        branches[1]--;
    }
}

/* More stacks than fips keeps, counting each again after every dlclose. */
static void many_unloads(void)
{
    enum {
        UNLOADS = 1100,
        DEPTH = 5
    };
    struct scene scene = scene_open(API_COMPAT);
    for (int i = 0; i < UNLOADS; i++) {
        CHECK(dlclose(dlopen("libc.so.6", RTLD_NOW)) == 0);
        for (unsigned path = 0; path < 1 << DEPTH; path++)
            draw_nothing_from(path, DEPTH);
    }
    scene_play(&scene);
}

CASES_MAIN(X86_64_CASES CASE(many_unloads))
