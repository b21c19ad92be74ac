#include "sim/rules/chain.h"

#include "sim/store/deferred.h"

#include <stdio.h>

bool chain_extend(struct world *world, salvo_id projectile, salvo_id timer) {
    if (chain_is_cut(world)) return false;
    if (++world->frame.chain_length <= world->env.settings.max_event_chain) return true;
    char message[200];
    (void)snprintf(
        message, sizeof message,
        "one event led to more than %u others in a step (maxEventChain), so the rest were dropped; "
        "does something repeat or relaunch itself with no delay?",
        world->env.settings.max_event_chain);
    if (!world->env.hooks.failed) return false;
    defer_begin(world);
    world->env.hooks.failed(world->env.hooks.context, projectile, timer, message);
    defer_end(world);
    return false;
}
