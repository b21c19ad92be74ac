#include "sim/rules/life.h"

#include "sim/motion/aim.h"
#include "sim/motion/body_motion.h"
#include "sim/motion/builtin_movement.h"
#include "sim/motion/flight_change.h"
#include "sim/motion/steering.h"
#include "sim/rules/body_removal.h"
#include "sim/rules/chain.h"
#include "sim/store/check.h"
#include "sim/store/deferred.h"
#include "sim/store/host_events.h"
#include "sim/store/links.h"
#include "sim/store/marks.h"
#include "sim/store/multipliers.h"
#include "sim/store/past.h"

struct launch {
    const salvo_launch_def *def;
    const struct prefab *prefab;
    vector direction, velocity;
    name_id team;
    double damage_scale;
    struct shot_tag tag;
};

salvo_status life_check_weapon(struct world *world, salvo_id weapon) {
    bool is_alive = id_kind(weapon) == ID_SCRIPTED && keys_of(world, weapon) != 0;
    return !weapon || is_alive ? SALVO_OK : report_gone(world, "weapon");
}

static salvo_status check_credit(struct world *world, struct launch *launch) {
    const salvo_launch_def *def = launch->def;
    if (def->weapon) TRY(life_check_weapon(world, def->weapon));
    launch->damage_scale = def->has_damage_scale || def->damage_scale != 0 ? def->damage_scale : 1;
    return check_range(error_of(world), "damageScale", launch->damage_scale, 0, MAX_DAMAGE_FACTOR);
}

static salvo_status check_launch(struct world *world, uint32_t prefab, const salvo_launch_def *def,
                                 struct launch *launch) {
    struct error *error = error_of(world);
    *launch = (struct launch){.def = def, .prefab = world->env.catalog->prefabs.items[prefab]};
    TRY(check_coordinates(error, "position", def->position));
    TRY(check_direction(error, "direction", def->direction, &launch->direction));
    TRY(check_coordinates(error, "inheritVelocity", def->inherit_velocity));
    double speed = def->speed == -1 ? launch->prefab->start_speed : def->speed;
    TRY(check_range(error, "speed", speed, 0, MAX_MAGNITUDE));
    /* A ray is infinitely fast, whatever speed its components see, so no shooter's motion turns it. */
    vector inherited = launch->prefab->instant_range > 0 ? vec_zero() : def->inherit_velocity;
    launch->velocity = vec_add_scaled(inherited, launch->direction, speed);
    TRY(check_range(error, "rewind", def->rewind, 0, def->outruns_history ? LONGEST_HISTORY : MAX_MAGNITUDE));
    if (def->aim || def->has_aim_point)
        TRY(aim_check(world, def->aim, def->has_aim_point ? &def->aim_point : NULL));
    TRY(check_credit(world, launch));

    if (def->team) return catalog_name(world->env.catalog, def->team, &launch->team);
    if (!def->owner) return SALVO_OK;
    const struct body *owner = bodies_find_readable(world, def->owner);
    const struct projectile *parent = projectiles_find(&world->state.projectiles, def->owner);
    launch->team = parent ? parent->team : owner ? owner->team : 0;
    return SALVO_OK;
}

static bool needs_cold(const struct launch *launch) {
    const struct prefab *prefab = launch->prefab;
    if (launch->tag.shot) return true;
    for (unsigned i = 0; i < prefab->steering_count; i++)
        if (movement_of(&prefab->steerings[i])->needs_course) return true;
    return launch->def->aim || launch->def->has_aim_point || !prefab->auto_rotate || prefab->target_shape ||
           (prefab->hits_owner && launch->def->owner) || vec_is_zero(launch->velocity) ||
           prefab->instant_range > 0 || launch->damage_scale != 1;
}

static bool add_proxy(struct world *world, struct projectile *p, const struct prefab *prefab) {
    struct body *body = bodies_take(world);
    if (!body) return false;
    body->id = projectile_id(p);
    body->shape = shape_retain(prefab->target_shape);
    body->layer = LAYER_PROJECTILES;
    body->is_target = body->is_proxy = true;
    body->team = p->team;
    body->user_id = p->user_id;
    body->health = prefab->target_health;
    body->motion.arc = flight_arc(world, p, p->birth);
    body->moves = true;
    world->state.bodies.has_had_proxies = true;
    cold_of(world, p)->proxy = bodies_slot(&world->state.bodies, body);
    bodies_enter(world, body);
    return true;
}

static bool fill_cold(struct world *world, struct projectile *p, const struct launch *launch) {
    const salvo_launch_def *def = launch->def;
    struct projectile_cold *cold = projectiles_need_cold(world->env.allocator, &world->state.projectiles, p);
    if (!cold) return false;
    cold->course = launch->direction;
    cold->range_left = launch->prefab->instant_range;
    cold->is_ray = cold->range_left > 0;
    cold->has_damage_scale = launch->damage_scale != 1;
    cold->damage_scale = launch->damage_scale;
    cold->tag = launch->tag;
    cold->rotation = quat_look(launch->direction, world->env.settings.up);
    aim_store(world, p, def->aim, def->has_aim_point ? &def->aim_point : NULL);
    if (launch->prefab->hits_owner && def->owner &&
        !marks_add(world->env.allocator, &world->state.projectiles, &cold->passing, def->owner, true))
        return false;
    return !launch->prefab->target_shape || p->slot == GHOST_SLOT || add_proxy(world, p, launch->prefab);
}

static salvo_status create(struct world *world, uint32_t prefab, const struct launch *launch, bool ghost,
                           struct projectile **created) {
    bool updates = !ghost && prefab_listens(launch->prefab, MESSAGE_UPDATE);
    if (updates &&
        !array_reserve(world->env.allocator, &world->state.updating, world->state.updating.count + 1))
        return error_out_of_memory(error_of(world));
    id_list *behind = world->frame.catches_up ? &world->frame.behind : NULL;
    if (behind && !array_reserve(world->env.allocator, behind, behind->count + 1))
        return error_out_of_memory(error_of(world));
    struct projectile *p = projectiles_take(world->env.allocator, &world->state.projectiles, ghost);
    if (!p) return error_out_of_memory(error_of(world));
    p->birth = world->state.clock.now;
    p->behind = behind != NULL;
    if (behind) behind->items[behind->count++] = projectile_id(p);
    p->prefab = prefab;
    p->owner = launch->def->owner;
    p->user_id = launch->def->user_id;
    p->team = launch->team;
    p->posed = !launch->prefab->auto_rotate;
    p->updating = updates;
    flight_set_state(world, p, SALVO_FLYING);
    flight_store(world, p, p->birth, launch->def->position,
                 &(struct flight_segment){.velocity = launch->velocity, .duration = INFINITY});
    const struct hooks *hooks = &world->env.hooks;
    if ((needs_cold(launch) && !fill_cold(world, p, launch)) ||
        (launch->def->weapon && !hooks->give_weapon(hooks->context, projectile_id(p), launch->def->weapon))) {
        life_discard(world, p);
        return error_out_of_memory(error_of(world));
    }
    if (!ghost) p->serial = ++world->state.projectiles.launches & MOST_LAUNCHES;
    if (updates) world->state.updating.items[world->state.updating.count++] = projectile_id(p);
    *created = p;
    return SALVO_OK;
}

double life_birth_time(const struct world *world, const salvo_launch_def *def) {
    double now = world->state.clock.shown, wanted = past_snap(world, now - def->rewind);
    /* What a rewound shot launches is in the past already, and what it provokes cannot go back as well. */
    bool may_go_back = def->rewind > 0 && !world->frame.other;
    double birth = may_go_back ? clamp(wanted, def->outruns_history ? 0 : past_horizon(world), now) : now;
    if (def->clamped) *def->clamped = birth > wanted + INSTANT;
    return birth;
}

salvo_status projectile_create(struct world *world, uint32_t prefab, const salvo_launch_def *def,
                               unsigned generation, salvo_id launcher, salvo_id *projectile) {
    struct launch launch;
    *projectile = 0;
    TRY(check_launch(world, prefab, def, &launch));
    if (is_predicting(world) || chain_is_cut(world)) return SALVO_OK;
    if (world->state.replication.replicator) launch.tag = replication_take_tag(world, launcher);
    if (launch.tag.shot == NO_LAUNCH) return SALVO_OK;
    if (world->state.projectiles.count >= world->env.settings.max_projectiles)
        return error_set(error_of(world), SALVO_ERROR_LIMIT, "the world is full: maxProjectiles is %u",
                         world->env.settings.max_projectiles);
    if (!keys_reserve_one(world->env.allocator, &world->state.keys))
        return error_out_of_memory(error_of(world));
    struct projectile *p = NULL;
    TRY(create(world, prefab, &launch, false, &p));
    p->lineage = generation < UINT16_MAX ? (uint16_t)generation : UINT16_MAX;
    uint64_t key = keys_take_for_object(world, launch.prefab->name_hash, launcher ? launcher : def->owner,
                                        def->user_id, &def->position);
    projectile_set_key(p, key >> (64 - PROJECTILE_KEY_BITS));
    *projectile = projectile_id(p);
    chain_note_launch(world, *projectile);
    if (def->rewind > 0 || def->clamped) {
        world->frame.rewound = *projectile;
        world->frame.rewound_to = life_birth_time(world, def);
    }
    return SALVO_OK;
}

salvo_status life_create_ghost(struct world *world, uint32_t prefab, const salvo_launch_def *def,
                               struct projectile **ghost) {
    struct launch launch;
    TRY(check_launch(world, prefab, def, &launch));
    return create(world, prefab, &launch, true, ghost);
}

void projectile_start(struct world *world, salvo_id projectile) {
    struct projectile *p = projectiles_find(&world->state.projectiles, projectile);
    if (!p) return;
    bool is_rewound =
        world->frame.rewound == projectile && world->frame.rewound_to < world->state.clock.shown;
    world->frame.rewound = 0;
    if (is_rewound) {
        world->env.catch_up(world, p, world->frame.rewound_to);
        return;
    }
    events_add_about(world, SALVO_EVENT_LAUNCH, p);
    defer_begin(world);
    send_message(world, p, MESSAGE_LAUNCH, NO_ARGUMENT);
    if (!flight_is_ray(world, p)) steering_launch(world, p);
    defer_end(world);
}

void life_discard(struct world *world, struct projectile *p) {
    if ((p->watched || p->has_weapon) && world->env.hooks.released)
        world->env.hooks.released(world->env.hooks.context, projectile_id(p));
    struct projectile_cold *cold = cold_of(world, p);
    if (cold) {
        if (cold->carries_zone) bodies_retire_zones_on(world, projectile_id(p));
        timers_end_all(world, &cold->first_timer);
        timers_end_all(world, &cold->first_watch);
        link_set(world, p, LINK_AIM, NULL);
        links_clear_supports(world, p);
        /* So that nothing reads a carrier that it no longer has. */
        p->state = SALVO_STOPPED;
        struct body *proxy = bodies_find(world, projectile_id(p));
        if (proxy) bodies_retire(world, proxy);
    }
    projectiles_give(&world->state.projectiles, p);
}

void life_end(struct world *world, struct projectile *p, const char *reason) {
    p->ending = true;
    send_message(world, p, MESSAGE_DESTROY, (union message_argument){.text = reason});
    salvo_event *event = events_add_about(world, SALVO_EVENT_DESTROY, p);
    if (event) {
        event->name = reason;
        /* The first letter is enough, since an expiry has a cause of its own. */
        event->key ^= (uint64_t)reason[0] << 8;
    }
    observer_see(world, p, NULL);
    life_discard(world, p);
}

static bool first_explosion_of_instant(struct world *world, struct projectile *p) {
    struct projectile_cold *cold = need_cold(world, p);
    if (!cold || fabs(world->state.clock.now - cold->exploded_at) <= 2 * INSTANT) return false;
    cold->exploded_at = world->state.clock.now;
    return true;
}

static void announce_explosion(struct world *world, const struct projectile *p, salvo_event_type type,
                               const char *name) {
    salvo_event *event = events_add_about(world, type, p);
    if (!event) return;
    event->name = name;
    const struct encounter *encounter = frame_encounter(&world->frame, p);
    if (encounter) event->normal = encounter->normal;
    /* One that outlives its explosion may have several in a step. */
    if (!p->ending) event->key = key_for_event(keys_take(world, event->key));
}

void life_explode(struct world *world, struct projectile *p) {
    const struct prefab *prefab = prefab_of(world, p);
    if (!prefab->destroy_on_explosion && !first_explosion_of_instant(world, p)) return;
    p->ending = prefab->destroy_on_explosion;
    announce_explosion(world, p, SALVO_EVENT_EXPLODE, NULL);
    if (prefab->explosion_effect) announce_explosion(world, p, SALVO_EVENT_EFFECT, prefab->explosion_effect);
    send_message(world, p, MESSAGE_EXPLODE, NO_ARGUMENT);
    if (p->ending) life_end(world, p, "exploded");
}
