#include "sim/space/filter.h"

#include "sim/store/links.h"

struct filter filter_of(const struct world *world, const struct projectile *p) {
    const struct prefab *prefab = prefab_of(world, p);
    const struct body *aim = prefab->hits_only_aim ? link_body(world, p, LINK_AIM) : NULL;
    return (struct filter){.mask = observer_ignores_bodies(world) ? 0 : prefab->mask,
                           .ignored = {projectile_id(p), prefab->hits_owner ? 0 : p->owner},
                           .spared_team = prefab->spares_team ? p->team : 0,
                           .unspared = p->owner,
                           .only_aim = prefab->hits_only_aim,
                           .aim = aim ? aim->id : 0,
                           .passing = p->cold ? cold_of(world, p)->passing : 0};
}
