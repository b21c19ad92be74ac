#include "sim/space/bounds.h"

#include "sim/store/check.h"
#include "sim/store/flight.h"

/* A shot that flies along a side has rounding in its velocity, which must not count as moving away. */
#define SLOWEST_EXIT 1e-9

salvo_status bounds_check(struct error *error, const salvo_world_def *settings) {
    vector min = settings->bounds_min, max = settings->bounds_max;
    TRY(check_coordinates(error, "the min of bounds", min));
    TRY(check_coordinates(error, "the max of bounds", max));
    if (vec_equal(vec_min(min, max), min)) return SALVO_OK;
    return error_set(error, SALVO_ERROR_ARGUMENT, "the min of bounds must not be above its max on any axis");
}

size_t bounds_list_sides(const salvo_world_def *settings, struct bounds_side sides[MAX_BOUNDS_SIDES]) {
    static const vector axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(axes); i++) {
        double min = vec_dot(settings->bounds_min, axes[i]), max = vec_dot(settings->bounds_max, axes[i]);
        if (min == max) continue;
        sides[count++] = (struct bounds_side){axes[i], min};
        sides[count++] = (struct bounds_side){vec_negate(axes[i]), -max};
    }
    return count;
}

/* All three are measured outwards. */
static double time_to_leave(double beyond, double speed, double pull) {
    if (beyond >= 0 && speed > SLOWEST_EXIT) return 0;
    double discriminant = speed * speed - 2 * pull * beyond;
    if (beyond >= 0)
        return pull > SLOWEST_EXIT ? greater(0, (sqrt(greater(0, discriminant)) - speed) / pull) : INFINITY;
    double closing = discriminant < 0 ? 0 : speed + sqrt(discriminant);
    return closing > 0 ? -2 * beyond / closing : INFINITY;
}

double bounds_exit_time(const struct world *world, const struct projectile *p) {
    struct bounds_side sides[MAX_BOUNDS_SIDES];
    size_t count = flight_is_free(p) ? bounds_list_sides(&world->env.settings, sides) : 0;
    struct arc arc = flight_segment_arc(world, p);
    double soonest = INFINITY;
    for (const struct bounds_side *side = sides; side < sides + count; side++)
        soonest = lesser(soonest, time_to_leave(side->offset - vec_dot(arc.position, side->inward),
                                                -vec_dot(arc.velocity, side->inward),
                                                -vec_dot(arc.acceleration, side->inward)));
    return flight_start(world, p) + soonest;
}

bool bounds_have_ended(const struct world *world, const struct projectile *p) {
    return world_has_bounds(&world->env.settings) &&
           bounds_exit_time(world, p) <= world->state.clock.now + INSTANT;
}
