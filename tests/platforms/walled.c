/* The benchmark `walled`, a round at a time, so that bindings/js/tools/walled.ts can interleave two builds.
 */
#include "../bench/flight.h"

#include <stdio.h>
#include <time.h>

enum {
    PROJECTILES = 100000,
    WARM_UP_TICKS = 1200,
    TICKS_A_ROUND = 120
};

static struct scene scene;
static struct method method;

void walled_start(void);
double walled_round(void);

void walled_start(void) {
    scene = scene_walled(PROJECTILES);
    struct flight *flight =
        flight_create(&scene, start_ballistic_engine(&scene, salvo_engine_def_default()), NULL);
    flight_warm_up(flight, WARM_UP_TICKS);
    method = flight_method(flight, "Salvo", TICKS_A_ROUND);
}

/* Gives how many projectile-ticks it flew. */
double walled_round(void) {
    double flown = 0;
    for (size_t tick = 0; tick < method.ticks_per_round; tick++)
        flown += (double)method.tick(method.state).items;
    return flown;
}

#ifndef __EMSCRIPTEN__
/* For each line of input, it prints the cost of a round in nanoseconds a projectile-tick. */
int main(void) {
    walled_start();
    while (getchar() != EOF) {
        clock_t start = clock();
        double flown = walled_round();
        printf("%g\n", 1e9 * (double)(clock() - start) / CLOCKS_PER_SEC / flown);
        fflush(stdout);
    }
    return 0;
}
#endif
