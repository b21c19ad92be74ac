/* How the simulation calls scripts. A hook must return normally, and may call anything on the world except
 * world_step and world_destroy. Any hook may be NULL. */
#ifndef SALVO_SIM_STORE_HOOKS_H
#define SALVO_SIM_STORE_HOOKS_H

#include "base/memory.h"
#include "geometry/math/vector.h"
#include "sim/store/prefab.h"

struct collision {
    salvo_hit hit; /* Its fraction is of the step. */
    double time;
    enum response response; /* The hook may change this and the next. */
    bool is_skipped;
};

typedef ARRAY(salvo_id) id_list;

struct hooks {
    void *context;

    /* Called only if the prefab listens for it. In onDestroy the projectile can still be read, and can still
     * launch others. */
    void (*message)(void *context, salvo_id projectile, enum message message,
                    union message_argument argument);

    /* Called if the steering listens or the projectile is watched, before the steering first acts. */
    void (*steering_activated)(void *context, salvo_id projectile, unsigned steering);
    /* False leaves the velocity as it is. One that is set must have passed check_coordinates. */
    bool (*steer)(void *context, salvo_id projectile, unsigned steering, double dt, vector *velocity);

    /* Weapons are scripted objects, so a projectile's is kept with its handle. The first is false if memory
     * runs out. The second fills in the damage's `weapon` from its projectile, and `weapon_name`. No script
     * runs. */
    bool (*give_weapon)(void *context, salvo_id projectile, salvo_id weapon);
    void (*name_weapon)(void *context, salvo_damage_def *damage);
    /* For a watched target, before its health changes. It may change the amount and the impulse. */
    void (*before_damage)(void *context, salvo_id target, salvo_damage_def *damage);
    /* For a watched target, after the message in which it was hurt. `damage` always has its point. */
    void (*damaged)(void *context, salvo_id target, const salvo_damage_def *damage);
    void (*died)(void *context, salvo_id target, const salvo_damage_def *damage);
    /* The last chance to read a watched projectile or body. It must not run scripts. */
    void (*released)(void *context, salvo_id object);

    /* `target` is what a watch sensed, or 0 for a timer. */
    void (*timer_fired)(void *context, salvo_id timer, salvo_id owner, salvo_id target);
    /* It has fired for the last time, was cancelled or lost its owner. This must not run scripts. */
    void (*timer_ended)(void *context, salvo_id timer);

    /* Inside the step: once the bodies' motions are static, and after the projectiles' updates. */
    void (*step_starting)(void *context, double dt);
    void (*step_ending)(void *context, double dt);

    /* A limit was passed inside a step. `projectile` is to blame, or else `timer`; either may be 0. */
    void (*failed)(void *context, salvo_id projectile, salvo_id timer, const char *message);

    /* For keys. The object whose callback is running, or 0; and a scripted object's key. */
    salvo_id (*actor)(void *context);
    uint64_t (*key_of)(void *context, salvo_id object);

    /* If set, replaces the built-in search for targets. It appends to `found` with the catalog's allocator;
     * ids that are stale, repeated or out of range are dropped afterwards. */
    void (*track)(void *context, vector center, double radius, id_list *found);

    const struct pattern_hooks *patterns; /* See pattern.h. Needed only to play one. */
};

#endif
