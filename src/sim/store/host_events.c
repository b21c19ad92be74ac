#include "sim/store/host_events.h"

#include "sim/store/flight.h"
#include "sim/store/past.h"

salvo_event *events_add(struct world *world, salvo_event_type type) {
    event_list *raised = &world->state.raised;
    if (is_predicting(world) || !(world->env.settings.events >> type & 1) ||
        !remember_failure(world, array_reserve(world->env.allocator, raised, raised->count + 1)))
        return NULL;
    salvo_event *event = &raised->items[raised->count++];
    *event = (salvo_event){.type = type, .time = present_time(world)};
    return event;
}

salvo_event *events_add_about(struct world *world, salvo_event_type type, const struct projectile *p) {
    /* Counted even if it is not kept, so that worlds which want different types agree on keys. */
    if (type == SALVO_EVENT_COLLISION && p->collisions < MAX_COUNTED_COLLISIONS)
        projectiles_at(&world->state.projectiles, p->slot)->collisions++;
    salvo_event *event = events_add(world, type);
    if (!event) return NULL;
    double now = flight_now(world, p);
    event->key = key_for_event(present_cause(world) + (projectile_key(p) << 8) + type);
    event->prefab = prefab_of(world, p)->definition;
    event->projectile = projectile_id(p);
    event->source = p->owner;
    event->projectile_user_id = p->user_id;
    struct arc arc = flight_arc(world, p, now);
    event->position = arc.position;
    event->vector = p->cold ? flight_velocity(world, p, now) : arc.velocity;
    return event;
}

static uint64_t describe(const struct world *world, const salvo_event *event) {
    uint64_t sort = key_join(names_hash(event->name), event->type);
    if (event->type == SALVO_EVENT_FIRE || event->type == SALVO_EVENT_ANIM)
        return key_join(sort, keys_of(world, event->source));
    /* A shooter's death in a replay must not change the keys of the shots that it left in the air. */
    salvo_id agent = event->projectile ? event->projectile : event->source;
    uint64_t agent_key = agent ? keys_of(world, agent) : keys_of_actor(world);
    uint64_t description =
        key_join(key_join(sort, agent_key), event->body ? keys_of(world, event->body) : event->body_user_id);
    bool is_anonymous = !agent_key && !event->body && !event->body_user_id && !world->frame.cause;
    return is_anonymous ? description + key_of_place(event->position) : description;
}

uint64_t events_take_key(struct world *world, const salvo_event *event, uint64_t detail) {
    /* An error is raised only the first time, so counting it would set a replay's state apart. */
    if (event->type == SALVO_EVENT_ERROR)
        return key_for_event(key_join(present_cause(world), names_hash(event->name)));
    return key_for_event(keys_take(world, describe(world, event) + detail));
}

void events_give_keys(struct world *world, size_t first) {
    for (size_t i = first; i < world->state.raised.count; i++) {
        salvo_event *event = &world->state.raised.items[i];
        if (!event->key) event->key = events_take_key(world, event, 0);
    }
}

bool world_emit(struct world *world, const salvo_event *event) {
    salvo_event *added = events_add(world, event->type);
    if (!added) return false;
    *added = *event;
    added->time = present_time(world);
    if (!added->key) added->key = events_take_key(world, event, 0);
    return true;
}

void events_end_step(struct world *world) {
    event_list spare = world->state.reported;
    world->state.reported = world->state.raised;
    world->state.raised = spare;
    world->state.raised.count = 0;
    world->state.keys.epoch++;
    if (world->state.keys.used > 0) keys_clear(&world->state.keys);
}

salvo_events world_events(const struct world *world) {
    return (salvo_events){world->state.reported.items, world->state.reported.count, sizeof(salvo_event)};
}

void world_want_events(struct world *world, uint64_t types) {
    world->env.settings.events = types;
}
