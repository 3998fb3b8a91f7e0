/* Everything that a hook in specs/calls.txt may name. */
#pragma once

#include "contexts/call.h"
#include "contexts/current.h"
#include "contexts/lists.h"
#include "contexts/switches.h"
#include "counters/draws.h"
#include "counters/transfers.h"
#include "frames/boundaries.h"
#include "loader/lookup.h"
#include "shaders/arb_programs.h"
#include "shaders/pipelines.h"
#include "shaders/programs.h"
#include "timing/program_queries.h"
