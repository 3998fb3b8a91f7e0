/*
 * In an audited frame, every GL function is counted and clocked, also those that are too frequent
 * to clock in every frame. That gives the driver's true part of the account (recorder/account.c),
 * and the list for --by call. Nothing here changes errno.
 */
#pragma once

#include "gl/intercept/thread.h"
#include "gl/state/repeats.h"
#include "gl/state/state.h"

struct fips_audit;

/* What the recorder has planned for the frame that the thread has just joined. */
void fips_audit_follow(const struct fips_plan *plan);

/* Lets calls pass unseen, or not. A clocked primitive must not have the audit's cost inside it. */
void fips_audit_suspend(bool is_suspended);

/* Around the real call. `op` is FIPS_OP_COUNT if it has none. A call that `is_clocked` by its
 * wrapper is only counted here, and its lap comes through fips_audit_add_lap. */
void fips_audit_begin(int entry, enum fips_op op, bool is_clocked);
void fips_audit_end(void);
void fips_audit_add_lap(struct fips_lap lap);

/* After those, for a call that sets state. */
void fips_audit_set(int entry, struct fips_state_key key, const void *value, size_t bytes);

/* Likewise for a call that works on a buffer or a texture: the one named, or else the one bound. */
void fips_audit_touch(int entry, GLenum target, GLuint name);

/* Gives the counts to the recorder's open frame. */
void fips_audit_hand_over(struct fips_audit *audit, struct fips_recorder *recorder);

/* Accepts NULL. */
void fips_audit_destroy(struct fips_audit *audit);
