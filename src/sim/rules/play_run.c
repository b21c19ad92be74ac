#include "sim/rules/play_run.h"

#include "sim/motion/flight_change.h"
#include "sim/motion/play_motion.h"
#include "sim/rules/play_fire.h"
#include "sim/store/check.h"
#include "sim/store/deferred.h"
#include "sim/store/own_time.h"
#include "sim/store/past.h"

enum {
    MOST_WORK = 1000000, /* Steps and shots. */
    MOST_LAPS = 1000,    /* Of endless loops. */
    WORK_PER_FUNCTION = 10,
    COST_OF_WORK = 10 /* In Lua instructions. */
};

void run_fail(struct run *run, const char *message) {
    const struct hooks *hooks = &run->world->env.hooks;
    run->is_stopped = true;
    hooks->patterns->failed(hooks->context, run->pattern, &run->step, message);
}

bool run_spend(struct run *run, double work) {
    if (run->effort->work + work <= MOST_WORK) {
        run->effort->work += (uint32_t)work;
        run->world->env.work += (uint32_t)work * (uint64_t)COST_OF_WORK;
        return true;
    }
    run->effort->is_spent = true;
    run_fail(run, "this makes more than a million steps and shots without a wait");
    return false;
}

const struct pattern *run_find(struct run *run, name_id name) {
    const struct hooks *hooks = &run->world->env.hooks;
    const struct pattern *pattern = hooks->patterns->find(hooks->context, name);
    /* The projectiles of a deleted definition fly on with no error, and so do these. */
    if (!pattern && error_of(run->world)->status != SALVO_ERROR_ARGUMENT) {
        run->pattern = name;
        run->step.line = 0;
        run_fail(run, error_of(run->world)->message);
    }
    run->is_stopped |= !pattern;
    return run_goes_on(run) ? pattern : NULL;
}

struct bearing run_aim(const struct run *run) {
    const struct play *play = run_play(run);
    struct world *world = run->world;
    const struct projectile *p = projectiles_find(&world->state.projectiles, run->carrier);
    const struct body *target = bodies_seen(world, play->aim);
    struct arc aim = {.position = play->has_aim_point ? play->aim_point : run->position};
    if (target) aim.position = body_center(target, world->state.clock.now);
    if (p && !target && !play->has_aim_point) aim_path(world, p, world->state.clock.now, 0, &aim);
    vector way = vec_sub(aim.position, run->position);
    if (play->plane) way = vec_reject(way, run->compass.axis);
    if (!vec_is_zero(way)) return bearing_of(&run->compass, way);
    return (struct bearing){play->motion.values[CHANNEL_ANGLE], play->motion.values[CHANNEL_PITCH]};
}

/* ---- Numbers ---- */

static bool ask_script(struct run *run, uint32_t function, double *answer) {
    const struct hooks *hooks = &run->world->env.hooks;
    struct cursor cursor = *run_cursor(run);
    struct play *play = run_play(run);
    struct pattern_question question = {cursor.pattern,  function,   cursor.arguments,
                                        cursor.counters, play->rank, random_next(&play->random_state)};
    return run_spend(run, WORK_PER_FUNCTION) && hooks->patterns->ask(hooks->context, &question, answer);
}

static bool work_out_numbers(struct run *run, const struct pattern *pattern) {
    /* A function could change a definition, and then the pattern would be gone. */
    struct operand operands[MAX_OPERANDS];
    uint32_t count = run->step.operand_count;
    for (uint32_t i = 0; i < count; i++) {
        operands[i] = pattern->operands[run->step.first_operand + i];
        if (operands[i].source == OPERAND_ARGUMENT)
            operands[i].constant = pattern->defaults[operands[i].index];
    }
    run->given = 0;
    for (uint32_t i = 0; i < count; i++) {
        struct operand operand = operands[i];
        double number = operand.constant;
        if (operand.source == OPERAND_RANK) number = run_play(run)->rank;
        if (operand.source == OPERAND_COUNTER) number = run_cursor(run)->counters[operand.index];
        if (operand.source == OPERAND_ARGUMENT && !isnan(run_cursor(run)->arguments[operand.index]))
            number = run_cursor(run)->arguments[operand.index];
        if (operand.source == OPERAND_FUNCTION) {
            run->is_stopped |= !ask_script(run, operand.index, &number);
            if (!run_goes_on(run)) return false;
        }
        if (check_range(error_of(run->world), text_of(run->world, operand.field), number, -MAX_MAGNITUDE,
                        MAX_MAGNITUDE) != SALVO_OK) {
            run_fail(run, error_of(run->world)->message);
            return false;
        }
        run->given |= 1U << operand.position;
        run->numbers[operand.position] = number;
        run->bases[operand.position] = operand.base;
    }
    return true;
}

/* ---- Steps ---- */

static void change(struct run *run) {
    struct play_motion *motion = &run_play(run)->motion;
    double seconds = run_number(run, CHANGE_OVER, 0);
    run->has_changed_course = true;
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        if (!run_has(run, channel)) continue;
        double goal = run->numbers[channel], present = motion->values[channel];
        enum operand_base base = run->bases[channel];
        if (base == BASE_PER_SECOND) {
            play_motion_drive(motion, channel, goal, run_number(run, CHANGE_OVER, INFINITY));
            continue;
        }
        if (base == BASE_AIMED) goal += channel == CHANNEL_ANGLE ? run_aim(run).angle : run_aim(run).pitch;
        if (base == BASE_RELATIVE)
            goal += present;
        else if (channel <= CHANNEL_PITCH)
            goal = present + remainder(goal - present, 360);
        play_motion_reach(motion, channel, goal, seconds);
    }
}

static void begin_loop(struct run *run) {
    struct cursor *cursor = run_cursor(run);
    double times = run_number(run, 0, ENDLESS);
    if (times < 1) return;
    cursor->counters[run->step.loop] = 1;
    cursor->laps[run->step.loop] = (uint32_t)times;
    cursor->step = run->step.body;
}

static void count_endless_lap(struct run *run) {
    if (++run->effort->laps <= MOST_LAPS) return;
    run->effort->is_spent = true;
    run_fail(run, "this goes round for ever and never waits");
}

static void end_lap(struct run *run) {
    struct cursor *cursor = run_cursor(run);
    uint32_t laps = cursor->laps[run->step.loop];
    if (laps != ENDLESS && cursor->counters[run->step.loop] >= laps) return;
    cursor->counters[run->step.loop]++;
    cursor->step = run->step.body;
    if (laps == ENDLESS) count_endless_lap(run);
}

bool run_enter_callee(struct run *run, int first, struct cursor *cursor) {
    const struct pattern *callee = run_find(run, run->step.callee);
    if (!callee) return false;
    *cursor = *run_cursor(run);
    cursor->pattern = run->step.callee;
    cursor->shape = callee->shape;
    cursor->signature = callee->signature;
    cursor->step = 0;
    for (int i = 0; i < MAX_PATTERN_ARGUMENTS; i++)
        cursor->arguments[i] = run_number(run, first + i, NAN);
    return true;
}

static uint32_t add_cursor(struct run *run, uint32_t previous, struct cursor cursor, bool is_call) {
    if (run_play(run)->cursor_count >= MAX_CURSORS) {
        run_fail(run, "more than 256 calls and branches are running at once; does a pattern call itself?");
        return 0;
    }
    cursor.depth++;
    cursor.is_call = is_call;
    uint32_t index = plays_add_cursor(run->world->env.allocator, run->store, run->play, previous, &cursor);
    run->is_stopped |= !remember_failure(run->world, index != 0);
    return index;
}

static void call(struct run *run, bool is_last) {
    struct cursor entered;
    if (!run_enter_callee(run, 0, &entered)) return;
    /* So a pattern can end by calling itself for ever. The first cursor stays, for starting again. */
    if (is_last && entered.depth > 0) {
        *run_cursor(run) = entered;
        count_endless_lap(run);
    } else {
        add_cursor(run, run->cursor, entered, true);
    }
}

static void branch(struct run *run, const struct pattern *pattern) {
    struct cursor cursor = *run_cursor(run);
    uint32_t previous = run->cursor;
    for (const struct pattern_step *step = &pattern->steps[run->step.body];
         previous && step->action == PATTERN_BRANCH; step = &pattern->steps[step->next]) {
        cursor.step = step->body;
        previous = add_cursor(run, previous, cursor, false);
    }
}

static void end_cursor(struct run *run) {
    const struct cursor *ended = run_cursor(run);
    struct cursor *caller = NULL;
    uint32_t previous = 0;
    for (uint32_t index = run_play(run)->first_cursor; index != run->cursor;) {
        struct cursor *cursor = plays_cursor(run->store, previous = index);
        if (cursor->depth < ended->depth) caller = cursor;
        index = cursor->next;
    }
    if (caller) caller->due = greater(caller->due, ended->due);
    if (caller && ended->is_call) {
        caller->has_fired = ended->has_fired;
        memcpy(caller->last_shot, ended->last_shot, sizeof caller->last_shot);
    }
    plays_remove_cursor(run->store, run->play, previous);
}

/* After a reload that has added, removed or moved steps, a cursor's place means nothing. */
static void start_again(struct run *run) {
    run->is_stopped = run_play(run)->is_of_shot;
    run->cursor = run_play(run)->first_cursor;
    const struct pattern *pattern = run->is_stopped ? NULL : run_find(run, run_cursor(run)->pattern);
    if (!pattern) return;
    struct cursor *first = run_cursor(run);
    while (first->next)
        plays_remove_cursor(run->store, run->play, run->cursor);
    for (int i = 0; first->signature != pattern->signature && i < MAX_PATTERN_ARGUMENTS; i++)
        first->arguments[i] = NAN;
    first->shape = pattern->shape;
    first->signature = pattern->signature;
    first->step = 0;
    first->due = run->now;
}

/* A caller that is held up for ever would never come to see that it has been edited. */
static void notice_edits(struct run *run) {
    for (uint32_t index = run_play(run)->first_cursor; index; index = plays_cursor(run->store, index)->next) {
        const struct pattern *pattern = run_find(run, plays_cursor(run->store, index)->pattern);
        if (!pattern) return;
        if (pattern->shape == plays_cursor(run->store, index)->shape) continue;
        start_again(run);
        return;
    }
}

static void take_step(struct run *run) {
    const struct pattern *pattern = run_find(run, run_cursor(run)->pattern);
    if (!pattern) return;
    struct cursor *cursor = run_cursor(run);
    if (cursor->shape != pattern->shape || cursor->step >= pattern->step_count) {
        start_again(run);
        return;
    }
    run->pattern = cursor->pattern;
    run->step = pattern->steps[cursor->step];
    cursor->step = run->step.next;
    bool is_last = run->step.action == PATTERN_CALL && pattern->steps[run->step.next].action == PATTERN_END;
    if (!run_spend(run, 1) || !work_out_numbers(run, pattern)) return;
    switch (run->step.action) {
    case PATTERN_WAIT:
        if (run_number(run, 0, 0) > INSTANT) run_cursor(run)->due += run->numbers[0];
        break;
    case PATTERN_FIRE: play_fire(run); break;
    case PATTERN_CHANGE: change(run); break;
    case PATTERN_LOOP: begin_loop(run); break;
    case PATTERN_LAP: end_lap(run); break;
    case PATTERN_CALL: call(run, is_last); break;
    case PATTERN_TOGETHER: branch(run, pattern); break;
    case PATTERN_VANISH:
        projectile_destroy(run->world, run->carrier);
        run->is_stopped = true;
        break;
    default: end_cursor(run);
    }
}

/* Takes up the first cursor that can go on now, or else gives the time at which one can. */
static double choose_cursor(struct run *run) {
    double soonest = INFINITY;
    for (run->cursor = run_play(run)->first_cursor; run->cursor; run->cursor = run_cursor(run)->next) {
        const struct cursor *cursor = run_cursor(run), *next = plays_cursor(run->store, cursor->next);
        if (next && next->depth > cursor->depth) continue;
        if (cursor->due <= run->now + INSTANT) break;
        soonest = lesser(soonest, cursor->due);
    }
    return soonest;
}

/* ---- The carrier ---- */

bool play_find_carrier(struct world *world, salvo_id carrier, const struct compass *compass,
                       struct pose *pose, struct weapon_stance *stance) {
    const struct hooks *hooks = &world->env.hooks;
    const struct body *body = bodies_find(world, carrier);
    *pose = body ? body_pose(body, world->state.clock.now) : (struct pose){vec_zero(), quat_identity()};
    if (id_kind(carrier) != ID_SCRIPTED) return body || !carrier;
    if (!hooks->patterns->find_weapon(hooks->context, carrier, stance)) return false;
    *pose = (struct pose){stance->eye, quat_look(stance->gaze, compass->axis)};
    return true;
}

static void follow_carrier(struct run *run, vector moved) {
    struct pose pose;
    struct weapon_stance stance = {0};
    run->is_stopped = !play_find_carrier(run->world, run->carrier, &run->compass, &pose, &stance);
    if (!run_goes_on(run)) return;
    struct play *play = run_play(run);
    play->travel = vec_add(play->travel, moved);
    run->position = vec_add(pose_to_world(&pose, play->origin), play->travel);
    if (!run->carrier) return;
    struct bearing facing = bearing_of(&run->compass, quat_rotate(pose.rotation, play->facing));
    play->motion.values[CHANNEL_ANGLE] += facing.angle - play->carried[CHANNEL_ANGLE];
    play->motion.values[CHANNEL_PITCH] += facing.pitch - play->carried[CHANNEL_PITCH];
    play->carried[CHANNEL_ANGLE] = facing.angle;
    play->carried[CHANNEL_PITCH] = facing.pitch;
    run->has_changed_course = true;
    if (!play->weapon) return;
    play->owner = stance.owner;
    play->damage_scale = stance.damage_scale;
    remember_failure(run->world, catalog_name(run->world->env.catalog, stance.team, &play->team) == SALVO_OK);
}

/* Gives when it must wake next, which is never if it has nothing more to do. */
static double plan_motion(struct run *run, struct projectile *p, double due) {
    struct play *play = run_play(run);
    if (!run->has_changed_course || (!p && due == INFINITY)) return due;
    struct play_motion planned = play->motion;
    double end = play_motion_plan(&planned, &run->compass, due);
    if (!is_within_limits(planned.velocity) || !is_within_limits(planned.pull)) {
        run_fail(run, "its speed or its acceleration has passed 1e9");
        return INFINITY;
    }
    if (p) play_motion_apply(&planned, play->motion.pull, run->world, p);
    play->motion = planned;
    return end;
}

void play_wake(struct world *world, salvo_id id, struct effort *effort) {
    struct timer *timer = timer_find(world, id);
    struct projectile *p = projectiles_find(&world->state.projectiles, timer->owner);
    struct effort own_effort = {0};
    struct play *play = plays_at(&present_timers(world)->plays, timer->play);
    struct run run = {world,
                      &present_timers(world)->plays,
                      effort ? effort : &own_effort,
                      id,
                      play->weapon ? play->weapon : timer->owner,
                      timer->play,
                      .compass = compass_for(play->plane, world->env.settings.up),
                      .has_changed_course = play_motion_is_changing(&play->motion)};
    defer_begin(world);
    run.now = p ? own_clock_at(world, p, world->state.clock.now) : world->state.clock.now;
    vector moved = play_motion_advance(&play->motion, run.now);
    if (p) {
        play_motion_follow(&play->motion, &run.compass, world, p);
        run.position = flight_position(world, p, flight_now(world, p));
    } else {
        follow_carrier(&run, moved);
    }
    if (run_goes_on(&run) && !run_play(&run)->is_of_shot) notice_edits(&run);
    double due = INFINITY;
    while (run_goes_on(&run)) {
        due = choose_cursor(&run);
        if (!run.cursor) break;
        take_step(&run);
    }
    if (run_goes_on(&run)) due = plan_motion(&run, p, due);
    timer = timer_find(world, id);
    if (timer) timer->first_due = p ? time_at_own_clock(world, p, due) : due;
    if (timer &&
        !(run_goes_on(&run) && due < INFINITY && remember_failure(world, timer_schedule(world, timer))))
        play_end(world, timer);
    defer_end(world);
}

salvo_status play_add(struct world *world, salvo_id carrier, const struct play *play,
                      const struct cursor *cursor, salvo_id *id) {
    struct timer_store *timers = present_timers(world);
    const salvo_allocator *allocator = world->env.allocator;
    if (pool_used(&timers->pool) >= world->env.settings.max_timers)
        return error_set(error_of(world), SALVO_ERROR_LIMIT, "too many timers are pending: maxTimers is %u",
                         world->env.settings.max_timers);
    struct projectile *p = projectiles_find(&world->state.projectiles, carrier);
    if (p && !projectiles_need_cold(allocator, &world->state.projectiles, p))
        return error_out_of_memory(error_of(world));
    /* Like a weapon's shot, a step that is due at a tick's end waits to see where the aim goes next. */
    struct timer values = {.owner = carrier, .awaits_input = true};
    values.play = plays_add(allocator, &timers->plays, play);
    bool has_cursor = values.play && plays_add_cursor(allocator, &timers->plays, values.play, 0, cursor);
    const struct timer *timer = has_cursor ? timer_add(world, values) : NULL;
    if (!timer) {
        if (values.play) plays_remove(&timers->plays, values.play);
        return error_out_of_memory(error_of(world));
    }
    *id = timer_id(timer);
    return SALVO_OK;
}

void play_end(struct world *world, struct timer *timer) {
    bool was_pulled = !vec_is_zero(plays_at(&present_timers(world)->plays, timer->play)->motion.pull);
    struct projectile *p = was_pulled ? projectiles_find(&world->state.projectiles, timer->owner) : NULL;
    timer_end(world, timer);
    if (p && flight_is_free(p)) flight_renew(world, p);
}
