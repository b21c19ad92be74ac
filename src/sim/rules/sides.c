#include "sim/rules/sides.h"

#include "sim/store/deferred.h"
#include "sim/store/links.h"

static void list_if_listening(struct world *world, const struct projectile *p) {
    if (!may_change(world, p) || !prefab_listens(prefab_of(world, p), MESSAGE_SIDES_CHANGE)) return;
    struct ranked_id entry = {0, p->serial, projectile_id(p)};
    remember_failure(world, array_push(world->env.allocator, &world->cache.ranked, entry));
}

void sides_announce_change(struct world *world, const struct projectile *changed, const struct body *target) {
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
