/* What contexts that share objects have in common. Any thread may use it. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "base/map.h"

struct fips_share_group {
    atomic_uint references;

    pthread_mutex_t lock; /* guards the maps and their objects; never held across a GL call */
    struct fips_map programs, arb_programs;           /* name -> struct fips_program */
    struct fips_map shader_objects;                   /* name -> struct fips_shader_object */
    struct fips_map buffers, textures, renderbuffers; /* name -> struct fips_storage */
    atomic_uint render_target_generation;             /* changes when one is resized */
    atomic_bool has_unclassified_buffers;
    /* See gl/state/memory/resources.h. */
    atomic_bool has_written_textures, has_written_buffers;
    _Atomic uint32_t watched_textures[256];
    atomic_bool has_covering_vertices; /* a buffer has held a full-screen quad or triangle */
    struct fips_map combinations;      /* hash of member shaders -> shader */
    atomic_uint generation;            /* changes when a program is linked or deleted */

    /* Set for good once any display list has held such a call. */
    atomic_bool lists_hold_queries, lists_bind_programs, lists_unbalanced;

    /* Reading the disjoint flag clears it, in Mesa for the whole group. */
    atomic_uint disjoints, disjoints_taken_from_program;
};
