#include "sim/store/zone_store.h"

#include "sim/store/marks.h"
#include "sim/store/world_data.h"

struct body *zones_find(const struct world *world, salvo_id id) {
    struct body *body = bodies_find(world, id);
    return body && body->zone ? body : NULL;
}

void zones_give(struct world *world, struct body *body) {
    struct zone_store *zones = &world->state.zones;
    marks_clear(&world->state.projectiles, &zones_at(zones, body)->targets);
    for (size_t i = body->zone; i < zones->all.count; i++) {
        zones->all.items[i - 1] = zones->all.items[i];
        bodies_at(&world->state.bodies, id_slot(zones->all.items[i].body))->zone--;
    }
    zones->all.count--;
    body->zone = 0;
}
