#include "sim/rules/play_fire.h"

#include "sim/motion/builtin_movement.h"
#include "sim/rules/life.h"
#include "sim/rules/play_run.h"
#include "sim/store/links.h"
#include "sim/store/shot_weapons.h"

enum {
    MOST_GENERATIONS = 64 /* Of shots that fire others at the instant of their launch. */
};

/* What the shots of one step share. */
struct volley {
    salvo_launch_def def;
    salvo_id weapon; /* It may be gone, which a def's may not. */
    unsigned generation;
    bool has_play;
    struct play play;
    struct cursor cursor;
};

/* An aim takes a cold record, which most bullets are quicker without. */
static bool has_use_for_aim(const struct prefab *prefab) {
    for (unsigned i = 0; i < prefab->steering_count; i++)
        if (prefab->steerings[i].kind == STEERING_SCRIPT || movement_of(&prefab->steerings[i])->follows_aim)
            return true;
    return prefab->hits_only_aim || prefab_listens(prefab, MESSAGE_AIM) ||
           prefab_listens(prefab, MESSAGE_UPDATE);
}

/* Shots take the side and the aim that their carrier has now. */
static void inherit(const struct run *run, struct volley *volley) {
    const struct world *world = run->world;
    const struct play *from = run_play(run);
    struct play *play = &volley->play;
    *play = (struct play){.plane = from->plane,
                          .team = from->team,
                          .is_of_shot = true,
                          .has_aim_point = from->has_aim_point,
                          .rank = from->rank,
                          .damage_scale = from->damage_scale,
                          .owner = from->owner,
                          .aim = bodies_find(world, from->aim) ? from->aim : 0,
                          .user_id = from->user_id,
                          .aim_point = from->aim_point,
                          .motion = {.since = world->state.clock.now}};
    const struct projectile *p = projectiles_find(&world->state.projectiles, run->carrier);
    if (p) {
        const struct projectile_cold *cold = cold_of(world, p);
        const struct body *aim = link_body(world, p, LINK_AIM);
        if (!play->aim && !play->has_aim_point) {
            play->aim = aim ? aim->id : 0;
            play->has_aim_point = cold->has_aim_point;
            play->aim_point = cold->aim_point;
        }
        play->owner = p->owner;
        play->team = p->team;
        play->damage_scale = damage_scale_of(world, p);
        volley->generation = p->lineage + 1U;
    }
    volley->def = (salvo_launch_def){.size = sizeof volley->def,
                                     .owner = play->owner,
                                     .team = text_of(world, play->team),
                                     .user_id = play->user_id,
                                     .damage_scale = play->damage_scale,
                                     .has_damage_scale = true};
    if (!has_use_for_aim(world->env.catalog->prefabs.items[run->step.prefab])) return;
    volley->def.aim = play->aim;
    volley->def.has_aim_point = play->has_aim_point;
    volley->def.aim_point = play->aim_point;
}

static bool prepare_cursor(struct run *run, struct cursor *cursor) {
    if (run->step.callee && !run_enter_callee(run, FIRE_ARGUMENTS, cursor)) return false;
    if (!run->step.callee) {
        *cursor = *run_cursor(run);
        cursor->step = run->step.body;
    }
    cursor->depth = 0;
    cursor->due = run->world->state.clock.now;
    cursor->is_call = cursor->has_fired = false;
    return true;
}

/* The middle of the volley. The compiler gives every fire step an angle and a pitch. */
static void choose_course(const struct run *run, double course[CHANNEL_SPEED + 1]) {
    struct cursor *cursor = run_cursor(run);
    const double *own = run_play(run)->motion.values;
    struct bearing aim = {0};
    bool knows_aim = false;
    for (int channel = 0; channel <= CHANNEL_SPEED; channel++) {
        enum operand_base base = run->bases[channel];
        double number = run->numbers[channel];
        bool is_default = !run_has(run, channel) || (base == BASE_FOLLOWING && !cursor->has_fired);
        if (is_default && channel == CHANNEL_SPEED) {
            course[channel] = run->world->env.catalog->prefabs.items[run->step.prefab]->start_speed;
        } else if (is_default || base == BASE_AIMED) {
            if (!knows_aim) aim = run_aim(run);
            knows_aim = true;
            course[channel] = (channel == CHANNEL_ANGLE ? aim.angle : aim.pitch) + (is_default ? 0 : number);
        } else {
            course[channel] = number + (base == BASE_RELATIVE    ? own[channel]
                                        : base == BASE_FOLLOWING ? cursor->last_shot[channel]
                                                                 : 0);
        }
        if (channel != CHANNEL_SPEED && fabs(course[channel]) > 360)
            course[channel] = fmod(course[channel], 360);
        cursor->last_shot[channel] = course[channel];
    }
    cursor->has_fired = true;
}

static void begin_own_play(struct run *run, struct volley *volley, salvo_id shot) {
    salvo_id timer = 0;
    if (run->effort->depth >= MOST_GENERATIONS) {
        run->effort->is_spent = true;
        run_fail(run, "these shots fire others for ever, and never wait");
    } else if (play_add(run->world, shot, &volley->play, &volley->cursor, &timer) != SALVO_OK) {
        run_fail(run, error_of(run->world)->message);
    } else {
        run->effort->depth++;
        play_wake(run->world, timer, run->effort);
        run->effort->depth--;
    }
}

static void launch(struct run *run, struct volley *volley, struct bearing bearing, vector way, double speed) {
    salvo_launch_def *def = &volley->def;
    def->position = vec_add_scaled(run->position, way, run_number(run, FIRE_DISTANCE, 0));
    def->direction = speed < 0 ? vec_negate(way) : way;
    def->speed = fabs(speed);
    salvo_id shot = 0;
    salvo_status status =
        projectile_create(run->world, run->step.prefab, def, volley->generation, run->carrier, &shot);
    /* A full world drops the shot, and the pattern goes on. */
    if (status != SALVO_OK && status != SALVO_ERROR_LIMIT) run_fail(run, error_of(run->world)->message);
    if (!shot) return;
    const struct hooks *hooks = &run->world->env.hooks;
    if (volley->weapon && !hooks->give_weapon(hooks->context, shot, volley->weapon)) {
        life_discard(run->world, projectiles_find(&run->world->state.projectiles, shot));
        (void)remember_failure(run->world, false);
        return;
    }
    projectile_start(run->world, shot);
    if (!volley->has_play || !projectiles_find(&run->world->state.projectiles, shot)) return;
    struct play_motion *motion = &volley->play.motion;
    motion->values[CHANNEL_ANGLE] = bearing.angle;
    motion->values[CHANNEL_PITCH] = bearing.pitch;
    motion->values[CHANNEL_SPEED] = speed;
    motion->velocity = vec_scale(way, speed);
    volley->play.random_state = random_mix(volley->play.random_state + RANDOM_INCREMENT / 2);
    begin_own_play(run, volley, shot);
}

static uint32_t count_of(const struct run *run, int operand) {
    return (uint32_t)greater(0, run_number(run, operand, 1));
}

void play_fire(struct run *run) {
    uint32_t ring = count_of(run, FIRE_RING), fan = count_of(run, FIRE_FAN),
             stack = count_of(run, FIRE_STACK);
    struct volley volley;
    volley.generation = 0;
    volley.has_play = run->step.callee || run->step.body;
    if (!run_spend(run, (double)ring * fan * stack) ||
        (volley.has_play && !prepare_cursor(run, &volley.cursor)))
        return;
    const struct hooks *hooks = &run->world->env.hooks;
    salvo_id weapon = run_play(run)->weapon;
    volley.weapon = weapon ? weapon : shot_weapon(run->world, run->carrier);
    if (weapon && !hooks->patterns->arm(hooks->context, weapon, &run->step.prefab)) run->is_stopped = true;
    if (!run_goes_on(run)) return;
    double course[CHANNEL_SPEED + 1];
    choose_course(run, course);
    inherit(run, &volley);
    volley.play.random_state = random_next(&run_play(run)->random_state);
    if (fan == 0 || stack == 0) return;

    const struct compass *compass = &run->compass;
    struct bearing middle = {course[CHANNEL_ANGLE], course[CHANNEL_PITCH]};
    double gap = fan > 1 ? run_number(run, FIRE_ARC, 0) / (fan - 1) : 0;
    for (uint32_t spoke = 0; spoke < ring; spoke++) {
        double round = 360.0 * spoke / ring;
        struct bearing of_ring = run_has(run, FIRE_CONE)
                                     ? bearing_tilt(compass, middle, run->numbers[FIRE_CONE], round)
                                     : (struct bearing){middle.angle + round, middle.pitch};
        for (uint32_t blade = 0; blade < fan; blade++) {
            struct bearing bearing = bearing_tilt(compass, of_ring, gap * (blade - (fan - 1) / 2.0), 0);
            vector way = bearing_direction(compass, bearing);
            for (uint32_t layer = 0; layer < stack; layer++) {
                launch(run, &volley, bearing, way,
                       course[CHANNEL_SPEED] + layer * run_number(run, FIRE_SPEED_STEP, 0));
                if (!run_goes_on(run)) return;
            }
        }
    }
}
