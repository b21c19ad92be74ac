#include "sim/motion/time_scale.h"

#include "sim/motion/flight_change.h"
#include "sim/motion/steering.h"

/* False if it is not there, because its instant has come. */
static bool take_from_queue(struct event_queue *queue, const struct timer *timer) {
    for (size_t index = 0; index < event_queue_count(queue); index++) {
        const struct queue_entry *entry = event_queue_at(queue, index);
        if (entry->index != timer->slot || entry->generation != timer->generation) continue;
        event_queue_remove(queue, index);
        return true;
    }
    return false;
}

static void hurry_timers(struct world *world, const struct projectile *p, double ratio) {
    double now = world->state.clock.now;
    for (struct timer *timer = timer_at(world, cold_of(world, p)->first_timer); timer;
         timer = timer_at(world, timer->next)) {
        bool is_waiting = timer->scheduled && take_from_queue(&present_timers(world)->queue, timer);
        double due = timer_due(timer);
        timer->first_due = is_waiting ? now + (due - now) / ratio : due;
        timer->period = lesser(timer->period / ratio, MAX_MAGNITUDE);
        timer->count = 0;
        if (is_waiting) remember_failure(world, timer_schedule(world, timer));
    }
}

static void hurry_lift(struct lift *lift, double now, double ratio) {
    double elapsed = now - lift->since;
    *lift = (struct lift){lift->height + (lift->rate + lift->acceleration * elapsed / 2) * elapsed,
                          (lift->rate + lift->acceleration * elapsed) * ratio,
                          lift->acceleration * ratio * ratio, now};
}

/* Restates all that it keeps in the world's time. */
static void hurry(struct world *world, struct projectile *p, double now, double ratio) {
    struct projectile_cold *cold = cold_of(world, p);
    cold->steering_began = now - (now - cold->steering_began) / ratio;
    hurry_lift(&cold->lift, now, ratio);
    hurry_timers(world, p, ratio);
    if (p->posed && !vec_is_zero(cold->spin))
        flight_pose(world, p, now, flight_rotation(world, p, now), vec_scale(cold->spin, ratio));
}

void time_scale_set(struct world *world, struct projectile *p, double scale) {
    struct own_time *own = &cold_of(world, p)->own_time;
    double now = flight_now(world, p), ratio = scale / own->scale;
    vector position = flight_position(world, p, now), velocity = flight_velocity(world, p, now);
    if (scale != own->scale) {
        *own = (struct own_time){scale, now, own->lost + (now - own->since) * (1 - own->scale)};
        hurry(world, p, now, ratio);
    }
    steering_resume(world, p);
    flight_restart(world, p, now, position, vec_scale(velocity, ratio));
}
