#include "sim/play.h"

#include "sim/motion/aim.h"
#include "sim/rules/life.h"
#include "sim/rules/play_run.h"
#include "sim/store/check.h"
#include "sim/store/flight.h"
#include "sim/store/own_time.h"
#include "sim/store/past.h"

salvo_play_def play_default_def(void) {
    return (salvo_play_def){.size = sizeof(salvo_play_def), .rank = 0.5};
}

static salvo_status check_def(struct world *world, const salvo_play_def *def) {
    struct error *error = error_of(world);
    TRY(check_coordinates(error, "position", def->position));
    TRY(check_coordinates(error, "direction", def->direction));
    TRY(check_range(error, "rank", def->rank, -MAX_MAGNITUDE, MAX_MAGNITUDE));
    TRY(aim_check(world, def->aim, def->has_aim_point ? &def->aim_point : NULL));
    enum id_kind kind = id_kind(def->carrier);
    if (kind == ID_PROJECTILE && (!vec_is_zero(def->position) || !vec_is_zero(def->direction)))
        return error_set(error, SALVO_ERROR_ARGUMENT,
                         "a projectile plays with its own position and direction");
    if ((kind == ID_PROJECTILE || kind == ID_SCRIPTED) && (def->owner || def->team))
        return error_set(error, SALVO_ERROR_ARGUMENT,
                         "a projectile or weapon plays with its own owner and team");
    return SALVO_OK;
}

static salvo_status read_arguments(struct world *world, const struct pattern *pattern,
                                   const salvo_play_def *def, struct cursor *cursor) {
    for (int i = 0; i < MAX_PATTERN_ARGUMENTS; i++)
        cursor->arguments[i] = NAN;
    for (size_t i = 0; i < def->arg_count; i++) {
        const char *name = def->args ? def->args[i].name : NULL;
        if (!name) return error_set(error_of(world), SALVO_ERROR_ARGUMENT, "each of args needs a name");
        uint32_t index = 0;
        while (index < pattern->argument_count &&
               strcmp(text_of(world, pattern->argument_names[index]), name) != 0)
            index++;
        if (index == pattern->argument_count)
            return error_set(error_of(world), SALVO_ERROR_ARGUMENT, "pattern '%s' has no argument '%s'",
                             text_of(world, cursor->pattern), name);
        TRY(check_range(error_of(world), name, def->args[i].value, -MAX_MAGNITUDE, MAX_MAGNITUDE));
        cursor->arguments[index] = def->args[i].value;
    }
    return SALVO_OK;
}

static salvo_status place(struct world *world, const salvo_play_def *def, vector usual_direction,
                          struct play *play) {
    struct compass compass = compass_for(play->plane, world->env.settings.up);
    const struct projectile *p = projectiles_find(&world->state.projectiles, def->carrier);
    struct pose pose;
    struct weapon_stance stance;
    if (p) {
        double now = flight_now(world, p);
        play->motion.velocity = vec_scale(flight_velocity(world, p, now), 1 / time_scale_of(world, p));
        play->motion.values[CHANNEL_SPEED] = vec_length(play->motion.velocity);
        play->facing = vec_unit_or(play->motion.velocity, flight_forward(world, p, now));
    } else if (play_find_carrier(world, def->carrier, &compass, &pose, &stance)) {
        /* With a carrier these are right, up and forward, as a launcher's offset is. */
        double z = def->carrier ? -1 : 1;
        vector direction = vec(def->direction.x, def->direction.y, z * def->direction.z);
        play->origin = vec(def->position.x, def->position.y, z * def->position.z);
        play->facing = vec_unit_or(direction, play->weapon ? vec(0, 0, -1)
                                                           : vec_unit_or(usual_direction, compass.ahead));
    } else {
        return report_gone(world, "pattern's carrier");
    }
    struct bearing bearing = bearing_of(&compass, play->facing);
    play->carried[CHANNEL_ANGLE] = play->motion.values[CHANNEL_ANGLE] = bearing.angle;
    play->carried[CHANNEL_PITCH] = play->motion.values[CHANNEL_PITCH] = bearing.pitch;
    return SALVO_OK;
}

static salvo_status take_sides(struct world *world, const salvo_play_def *def, struct play *play) {
    play->owner = def->owner || id_kind(def->carrier) != ID_BODY ? def->owner : def->carrier;
    /* Shots take a carrier's team when they are fired. Any other owner may die before then. */
    const struct body *owner = play->owner == def->carrier ? NULL : bodies_find_readable(world, play->owner);
    play->team = owner ? owner->team : 0;
    return def->team ? catalog_name(world->env.catalog, def->team, &play->team) : SALVO_OK;
}

static salvo_status create(struct world *world, const char *name, const salvo_play_def *def, salvo_id *id) {
    const struct hooks *hooks = &world->env.hooks;
    const struct projectile *p = projectiles_find(&world->state.projectiles, def->carrier);
    double now = world->state.clock.now;
    struct cursor cursor = {.due = p ? own_clock_at(world, p, now) : now};
    *id = 0;
    TRY(check_def(world, def));
    TRY(catalog_name(world->env.catalog, name, &cursor.pattern));
    const struct pattern *pattern = hooks->patterns->find(hooks->context, cursor.pattern);
    if (!pattern) return error_of(world)->status;
    cursor.shape = pattern->shape;
    cursor.signature = pattern->signature;
    TRY(read_arguments(world, pattern, def, &cursor));

    struct play play = {.plane = pattern->plane ? pattern->plane : world->env.settings.plane,
                        .has_aim_point = def->has_aim_point && !def->aim,
                        .rank = def->rank,
                        .damage_scale = 1,
                        .aim = def->aim,
                        .weapon = id_kind(def->carrier) == ID_SCRIPTED ? def->carrier : 0,
                        .user_id = def->user_id,
                        .aim_point = def->has_aim_point ? def->aim_point : vec_zero(),
                        .motion = {.since = cursor.due}};
    /* Like its trigger, a weapon's play does nothing while its owner is dead. */
    vector usual_direction = pattern->direction;
    struct weapon_stance stance;
    if (play.weapon && !hooks->patterns->find_weapon(hooks->context, play.weapon, &stance))
        return life_check_weapon(world, play.weapon);
    TRY(place(world, def, usual_direction, &play));
    TRY(take_sides(world, def, &play));
    if ((p ? !may_change(world, p) : is_predicting(world)) || chain_is_cut(world)) return SALVO_OK;
    TRY(play_add(world, play.weapon ? 0 : def->carrier, &play, &cursor, id));
    plays_at(&present_timers(world)->plays, timer_find(world, *id)->play)->random_state =
        world_random(world, play.weapon ? 0 : def->carrier);
    return SALVO_OK;
}

/* Only a rewound shot's own plays start in the past. */
static bool is_in_other_moment(const struct world *world, salvo_id carrier) {
    const struct projectile *p = projectiles_find(&world->state.projectiles, carrier);
    return p ? other_moment(world, p) != NULL : world->frame.catches_up;
}

salvo_status play_create(struct world *world, const char *name, const salvo_play_def *def, salvo_id *id) {
    bool swaps = is_in_other_moment(world, def->carrier);
    if (swaps) moments_swap(world);
    salvo_status status = create(world, name, def, id);
    if (swaps) moments_swap(world);
    return status;
}

void play_start(struct world *world, salvo_id play) {
    const struct timer *timer = timer_find(world, play);
    if (!timer) return;
    bool swaps = is_in_other_moment(world, timer->owner);
    if (swaps) moments_swap(world);
    play_wake(world, play, NULL);
    if (swaps) moments_swap(world);
}

bool play_is_alive(struct world *world, salvo_id play) {
    const struct timer *timer = timer_find(world, play);
    if (!timer || !timer->play || timer->slot >= FIRST_GHOST_TIMER) return false;
    /* The simulation hears of a weapon's end only when the play next wakes. */
    salvo_id weapon = plays_at(&world->state.timers.plays, timer->play)->weapon;
    struct weapon_stance stance;
    return !weapon || world->env.hooks.patterns->find_weapon(world->env.hooks.context, weapon, &stance);
}

salvo_status world_cancel_shots(struct world *world, const salvo_cancel_def *def, size_t *count) {
    name_id team = 0;
    *count = 0;
    TRY(check_coordinates(error_of(world), "center", def->center));
    TRY(check_range(error_of(world), "radius", def->radius, 0, INFINITY));
    TRY(catalog_name(world->env.catalog, def->team, &team));
    if (is_predicting(world)) return SALVO_OK;
    const struct projectile_store *store = &world->state.projectiles;
    if (!array_reserve(world->env.allocator, &world->frame.actions,
                       world->frame.actions.count + store->count))
        return error_out_of_memory(error_of(world));
    world->env.work += WORK_PER_VISIT * store->count;
    defer_begin(world);
    for (const struct projectile *p = projectiles_next(store, NULL); p; p = projectiles_next(store, p)) {
        if (p->ending || (team && p->team != team) || (def->owner && p->owner != def->owner)) continue;
        if (def->radius < INFINITY &&
            vec_distance(flight_position(world, p, flight_now(world, p)), def->center) > def->radius)
            continue;
        defer_action(world, (struct action){ACTION_CANCEL, 0, projectile_id(p)});
        ++*count;
    }
    defer_end(world);
    return SALVO_OK;
}
