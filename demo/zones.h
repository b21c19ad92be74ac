/* Draws zones as what they are: regions that nothing hits. */
#ifndef DEMO_ZONES_H
#define DEMO_ZONES_H

#include "picture.h"

/* `time` may lie within the last step. */
void zones_draw(salvo_world *world, struct picture *picture, double time);

#endif
