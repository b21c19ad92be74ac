#include "sim/rules/chain.h"

#include "sim/store/deferred.h"

#include <stdio.h>

/* One event may launch any number, but each launch of a chain this long counts as an event of it. */
#define LONG_CHAIN 1000

void chain_note_launch(struct world *world, salvo_id projectile) {
    struct frame *frame = &world->frame;
    if (frame->defer_depth == 0) return;
    frame->chain_length +=
        frame->chain_length > LONG_CHAIN && frame->chain_length < world->env.settings.max_event_chain;
    struct chain_launch launch = {projectile, chain_share(world)};
    remember_failure(world, array_push(world->env.allocator, &frame->chain_launches, launch));
}

bool chain_extend(struct world *world, salvo_id projectile, salvo_id timer) {
    if (chain_is_cut(world)) return false;
    if (++world->frame.chain_length <= world->env.settings.max_event_chain) return true;
    char message[200];
    (void)snprintf(
        message, sizeof message,
        "one event led to more than %u others in a step (maxEventChain), so the rest were dropped; "
        "does something repeat or relaunch itself with no delay?",
        world->env.settings.max_event_chain);
    defer_begin(world);
    if (world->env.hooks.failed)
        world->env.hooks.failed(world->env.hooks.context, projectile, timer, message);
    const struct frame *frame = &world->frame;
    for (size_t i = 0; i < frame->chain_launches.count; i++)
        if (frame->chain_launches.items[i].chain == frame->chain)
            projectile_destroy(world, frame->chain_launches.items[i].projectile);
    defer_end(world);
    return false;
}
