/* Turns what happened in a step into sounds. */
#ifndef DEMO_SOUNDS_H
#define DEMO_SOUNDS_H

#include "maths.h"
#include "speaker.h"

void sounds_play_step(struct speaker *speaker, salvo_engine *engine, salvo_world *world,
                      struct pose listener);

#endif
