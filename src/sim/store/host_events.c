#include "sim/store/host_events.h"

#include "sim/store/flight.h"

salvo_event *events_add(struct world *world, salvo_event_type type) {
    event_list *raised = &world->state.raised;
    if (is_predicting(world) || !(world->env.settings.events >> type & 1) ||
        !remember_failure(world, array_reserve(world->env.allocator, raised, raised->count + 1)))
        return NULL;
    salvo_event *event = &raised->items[raised->count++];
    *event = (salvo_event){.type = type, .time = world->state.clock.shown};
    return event;
}

salvo_event *events_add_about(struct world *world, salvo_event_type type, const struct projectile *p) {
    salvo_event *event = events_add(world, type);
    if (!event) return NULL;
    double now = flight_now(world, p);
    event->prefab = prefab_of(world, p)->definition;
    event->projectile = projectile_id(p);
    event->source = p->owner;
    event->projectile_user_id = p->user_id;
    struct arc arc = flight_arc(world, p, now);
    event->position = arc.position;
    event->vector = p->cold ? flight_velocity(world, p, now) : arc.velocity;
    return event;
}

bool world_emit(struct world *world, const salvo_event *event) {
    salvo_event *added = events_add(world, event->type);
    if (!added) return false;
    *added = *event;
    added->time = world->state.clock.shown;
    return true;
}

void events_end_step(struct world *world) {
    event_list spare = world->state.reported;
    world->state.reported = world->state.raised;
    world->state.raised = spare;
    world->state.raised.count = 0;
}

salvo_events world_events(const struct world *world) {
    return (salvo_events){world->state.reported.items, world->state.reported.count, sizeof(salvo_event)};
}

void world_want_events(struct world *world, uint64_t types) {
    world->env.settings.events = types;
}
