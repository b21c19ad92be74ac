/* A closed mesh to shoot at from inside. */
#ifndef SALVO_TESTS_GLOBE_H
#define SALVO_TESTS_GLOBE_H

#include "figure.h"

/* A lumpy globe, from 4 to 6 m in radius. Each pole is a ring of equal vertices. */
salvo_shape *make_globe(uint64_t *seed, vector center);
/* Half of them are corners. */
vector point_on_an_edge(uint64_t *seed, const salvo_shape *globe);

#endif
