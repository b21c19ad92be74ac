/* Times the demo's own work. */
#ifndef DEMO_CLOCK_H
#define DEMO_CLOCK_H

#include <SDL.h>

static inline double clock_seconds(void) {
    return (double)SDL_GetPerformanceCounter() / (double)SDL_GetPerformanceFrequency();
}

/* A running mean that forgets a slow start quickly. */
static inline double smoothed(double mean, double sample) {
    return mean == 0 || sample < mean / 2 ? sample : mean + (sample - mean) / 10;
}

#endif
