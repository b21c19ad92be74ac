#include "sim/store/observer.h"

#include "sim/store/flight.h"

bool observer_see(struct world *world, const struct projectile *p, const salvo_hit *hit) {
    struct observer *observer = world->frame.observer;
    if (!observer) return true;
    double now = flight_now(world, p);
    struct sighting sighting = {world->state.clock.shown, flight_position(world, p, now),
                                flight_velocity(world, p, now), hit};
    observer->over = observer->over || !observer->observe(observer->context, &sighting);
    return !observer->over;
}
