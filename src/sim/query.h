/* Questions about a world at its present instant. */
#ifndef SALVO_SIM_QUERY_H
#define SALVO_SIM_QUERY_H

#include "sim/query/all_hits.h"
#include "sim/query/blade_sweep.h"
#include "sim/query/many_rays.h"
#include "sim/query/overlap.h"
#include "sim/query/sweeps.h"
#include "sim/query/tracker.h"
#include "sim/world.h"

#endif
