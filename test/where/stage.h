/* What the programs of this folder stand on. It needs no GL header, and is valid C89 and C++. */
#ifndef WHERE_STAGE_H
#define WHERE_STAGE_H

#ifdef __cplusplus
extern "C" {
#endif

enum {
    STAGE_FRAMES = 4
};

/* Makes a compatibility context current, with a covering triangle in attribute 0. */
void stage_open(void);

/* The same, with a program in use whose draws are quick or slow. It takes up frame 0, in which the
 * driver compiles it. */
void stage_open_loaded(void);

/* A slow draw costs some hundred times as much as a quick one. */
void stage_slow(void);
void stage_quick(void);

void stage_draw(void);

/* Fails if a GL error is pending. */
void stage_swap(void);

/* Ends the frame, and prints what its calls should have brought about, for steps.py. */
void stage_expect(const char *name, const char *figures);

#ifdef __cplusplus
}
#endif

#endif
