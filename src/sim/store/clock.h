/* A world's time. */
#ifndef SALVO_SIM_STORE_CLOCK_H
#define SALVO_SIM_STORE_CLOCK_H

#include "salvo.h"

/* Events this close together are one instant. */
#define INSTANT 1e-6

struct clock {
    /* The event's own time, which physics uses. It may go back, or past the step's end, within an instant. */
    double now;
    double shown; /* The time that scripts and events see. It does neither. */
    double step_start, step_end, dt;
    uint64_t steps;
};

#endif
