#include "sim/rules/timer_firing.h"

#include "sim/rules/play_run.h"
#include "sim/store/deferred.h"

void timer_fire(struct world *world, salvo_id timer) {
    struct timer *firing = timer_find(world, timer);
    if (firing->play) {
        play_wake(world, timer, NULL);
        return;
    }
    salvo_id owner = firing->owner;
    firing->count++;
    bool goes_on = firing->repeats && remember_failure(world, timer_schedule(world, firing));
    defer_begin(world);
    if (world->env.hooks.timer_fired) world->env.hooks.timer_fired(world->env.hooks.context, timer, owner, 0);
    firing = timer_find(world, timer);
    if (firing && !goes_on) timer_end(world, firing);
    defer_end(world);
}
