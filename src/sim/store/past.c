#include "sim/store/past.h"

#define SNAP (INSTANT / 10)
/* The steps that a shot takes before the history begins. */
#define STAND_IN_TICK (1.0 / 60)

double past_horizon(const struct world *world) {
    const page_list *steps = &world->state.history.steps;
    double present = present_time(world);
    if (steps->count == 0) return present;
    return greater(steps->items[0]->from, past_snap(world, present - world->env.settings.history));
}

/* The first step that ends after the time, or NULL. */
static struct history_page *step_after(const struct world *world, double time) {
    const page_list *steps = &world->state.history.steps;
    size_t low = 0, high = steps->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (steps->items[middle]->until > time)
            high = middle;
        else
            low = middle + 1;
    }
    return low < steps->count ? steps->items[low] : NULL;
}

double past_snap(const struct world *world, double time) {
    const struct history_page *step = step_after(world, time + SNAP);
    return step && fabs(step->from - time) <= SNAP ? step->from : time;
}

struct past_view past_view_at(const struct world *world, double time, double present) {
    if (time >= present - SNAP) return (struct past_view){0};
    struct history_page *step = step_after(world, time + SNAP);
    if (step && step->from <= time + SNAP)
        return (struct past_view){true, step, step->from, step->until, step->dt, present};
    double end = step ? step->from : present;
    double until = end - floor((end - time - SNAP) / STAND_IN_TICK) * STAND_IN_TICK;
    return (struct past_view){true, NULL, until - STAND_IN_TICK, until, STAND_IN_TICK, present};
}

salvo_status past_check_time(const struct world *world, double *time, bool *clamped) {
    double latest = greater(present_time(world), world->state.clock.shown), horizon = past_horizon(world);
    if (isnan(*time)) return error_set(error_of(world), SALVO_ERROR_ARGUMENT, "at must be a time, got NaN");
    if (*time > latest + SNAP)
        return error_set(error_of(world), SALVO_ERROR_ARGUMENT,
                         "at is %g s in the future: the world's time is %.9g", *time - latest, latest);
    if (clamped) *clamped = *time < horizon - SNAP;
    *time = past_snap(world, clamp(*time, horizon, latest));
    return SALVO_OK;
}

salvo_status glance_begin(struct world *world, const double *at, bool *clamped, struct glance *glance) {
    struct clock *clock = &world->state.clock;
    *glance = (struct glance){world->frame.past, clock->now, clock->shown};
    if (clamped) *clamped = false;
    if (!at) return SALVO_OK;
    double time = *at, present = present_time(world);
    TRY(past_check_time(world, &time, clamped));
    world->frame.past = past_view_at(world, time, present);
    clock->now = clock->shown = world->frame.past.is_active ? time : greater(time, present);
    return SALVO_OK;
}

void glance_end(struct world *world, const struct glance *glance) {
    world->frame.past = glance->view;
    world->state.clock.now = glance->now;
    world->state.clock.shown = glance->shown;
}

double past_view_time(const struct world *world) {
    const struct past_view *view = &world->frame.past;
    if (!view->step) return past_horizon(world);
    return clamp(world->state.clock.now, view->from, nextafter(view->until, 0));
}

bool past_shows_present(const struct body *body, double time) {
    return !body->moves && body->unchanged_since <= time && body->life == BODY_PRESENT && !body->is_disabled;
}

/* A respawn wipes out the life before it, so that no shot at that life can hurt the new one. */
bool past_shows_copy(const struct world *world, const struct past_body *past, double time) {
    const struct body *present = bodies_find(world, past->body.id);
    return time < past->until && !(present && present->revived_at > time);
}

const struct body *past_find(const struct world *world, salvo_id id) {
    double time = past_view_time(world);
    const struct body *present = bodies_find(world, id);
    if (present && past_shows_present(present, time)) return present;
    const struct past_body *past =
        world->frame.past.step ? history_page_find(world->frame.past.step, id) : NULL;
    const page_list *rests = &world->state.history.rests;
    for (size_t i = rests->count; !past && i-- > 0 && rests->items[i]->until > time;)
        if (rests->items[i]->from <= time && rests->items[i]->bodies[0].body.id == id)
            past = rests->items[i]->bodies;
    return past && past_shows_copy(world, past, time) ? &past->body : NULL;
}

void moments_swap(struct world *world) {
    struct moment *other = world->frame.other;
    struct moment waiting = *other;
    *other = (struct moment){world->state.clock, world->frame};
    world->state.clock = waiting.clock;
    world->frame = waiting.frame;
}
