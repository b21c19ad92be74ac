/* The rules of combat. */
#include "api/api.h"
#include "sim/body.h"

salvo_status salvo_target_set_damage_multiplier(salvo_world *world, salvo_id target, const char *kind,
                                                double multiplier) {
    WORLD_ENTRY(world);
    TRY(api_check_change(world));
    return target_set_multiplier(world->sim, target, (struct kind_factor){kind, multiplier});
}
