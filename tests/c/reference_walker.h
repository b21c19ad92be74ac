/* A walker that prunes nothing, against which the real ones are checked. */
#ifndef SALVO_TESTS_REFERENCE_WALKER_H
#define SALVO_TESTS_REFERENCE_WALKER_H

#include "geometry/bvh/tree_walker.h"

/* Visits every item whose box is not empty, until a visit ends the walk. */
const struct tree_walker *reference_walker(void);

#endif
