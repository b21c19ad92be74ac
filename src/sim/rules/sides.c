#include "sim/rules/sides.h"

#include "sim/motion/flight_change.h"
#include "sim/store/deferred.h"
#include "sim/store/links.h"

static void list_if_listening(struct world *world, const struct projectile *p) {
    if (!may_change(world, p) || !prefab_listens(prefab_of(world, p), MESSAGE_SIDES_CHANGE)) return;
    struct ranked_id entry = {0, p->serial, projectile_id(p)};
    remember_failure(world, array_push(world->env.allocator, &world->cache.ranked, entry));
}

/* A flight that passes through its team may have looked ahead past one who is no longer in it. */
static void rouse_team_sparers(struct world *world) {
    const struct catalog *catalog = world->env.catalog;
    const struct projectile_store *store = &world->state.projectiles;
    bool has_any = false;
    for (size_t i = 0; i < catalog->prefabs.count; i++)
        has_any |= catalog->prefabs.items[i]->spares_team;
    for (struct projectile *p = NULL; has_any && (p = projectiles_next(store, p)) != NULL;)
        if (prefab_of(world, p)->spares_team && flight_is_free(p)) flight_look_again(world, p);
}

void sides_announce_change(struct world *world, const struct projectile *changed, const struct body *target) {
    if (target) rouse_team_sparers(world);
    world->cache.ranked.count = 0;
    if (changed) list_if_listening(world, changed);
    for (uint32_t link = target ? target->first_link : 0; link; link = link_at(world, link)->next)
        if (link % LINK_ROLES == LINK_AIM) list_if_listening(world, link_holder(world, link));
    sort_ranked(world);
    defer_begin(world);
    for (size_t i = 0; i < world->cache.ranked.count; i++)
        defer_action(world, (struct action){ACTION_CHANGE_SIDES, 0, world->cache.ranked.items[i].id});
    defer_end(world);
}
