/* Exact questions about a probe and one shape. All are pure, allocate nothing and work in world space. */
#ifndef SALVO_GEOMETRY_SWEEP_SWEEP_H
#define SALVO_GEOMETRY_SWEEP_SWEEP_H

#include "geometry/sweep/first_contact.h"
#include "geometry/sweep/nearby.h"

#endif
