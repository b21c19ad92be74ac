#include "sim/space/body_index.h"

#include "sim/space/body_trees.h"
#include "sim/space/body_walk.h"

enum {
    FEWEST_TO_LAG = 32,
    MOST_TICKS_OF_LAG = 12,
    SPACING_PER_DRIFT = 4,
    /* Rebuilding the static tree costs time for each body in it, so a larger one waits longer. */
    STATIC_BODIES_PER_STEP = 32
};

static bool is_unbounded(enum set_name name, const struct body *body) {
    return name != SET_TARGETS && body->reach == INFINITY;
}

static void forget_unbounded(struct body_set *set, uint32_t slot) {
    size_t index = 0;
    while (set->unbounded.items[index].slot != slot)
        index++;
    set->unbounded.items[index] = set->unbounded.items[--set->unbounded.count];
}

/* It keeps its place among the members, in case it has not gone far. */
static void make_pending(struct world *world, enum set_name name, struct body *body) {
    struct body_set *set = &world->cache.index.sets[name];
    uint32_t slot = bodies_slot(&world->state.bodies, body);
    if (body->membership[name] == PENDING) return;
    if (body->membership[name] == IN_TREE && is_unbounded(name, body)) forget_unbounded(set, slot);
    body_set_add_pending(set, name, body, slot);
}

static void take_out(struct world *world, enum set_name name, struct body *body) {
    struct body_set *set = &world->cache.index.sets[name];
    if (body->membership[name] == PENDING) {
        uint32_t last = set->pending.items[--set->pending.count];
        set->pending.items[body->pending_at[name]] = last;
        bodies_at(&world->state.bodies, last)->pending_at[name] = body->pending_at[name];
    } else if (body->membership[name] == NOT_IN_SET) {
        return;
    } else if (is_unbounded(name, body)) {
        forget_unbounded(set, bodies_slot(&world->state.bodies, body));
    }
    body_trees_vacate(world, name, body);
    body->membership[name] = NOT_IN_SET;
}

static void raise_reach(struct body_set *targets, const struct body *body) {
    targets->top_reach = greater(targets->top_reach, body->reach + vec_taxicab_length(body->center));
}

static inline void raise_bounds(struct world *world, enum set_name name, const struct body *body) {
    struct body_set *set = &world->cache.index.sets[name];
    if (!body->moves) return;
    const struct motion *motion = &body->motion;
    double pull = vec_taxicab_length(motion->arc.acceleration);
    double speed = vec_length(motion->arc.velocity) + pull * fabs(world->cache.index.until - body->since);
    /* A plane is visited whatever its speed. */
    if (!vec_is_zero(motion->spin) && (name == SET_TARGETS || body->reach < INFINITY))
        speed += vec_taxicab_length(motion->spin) *
                 (name == SET_TARGETS ? vec_taxicab_length(body->center) : body->reach);
    if (body->is_swinging && name != SET_TARGETS) speed += body->posture.speed;
    set->top_speed = greater(set->top_speed, greater(speed, 1e-30));
    set->top_acceleration = greater(set->top_acceleration, pull);
}

void sets_note_reach(struct world *world, struct body *body) {
    body->reach = body->is_posed ? body_measure_reach(body) : body->shape ? body->shape->reach : 0;
    if (body->is_target) raise_reach(&world->cache.index.sets[SET_TARGETS], body);
}

void sets_insert(struct world *world, struct body *body) {
    sets_note_reach(world, body);
    body->is_round = body->shape && body->shape->kind == SHAPE_SPHERE;
    body->is_centered = vec_is_zero(body->center);
    if (body->is_disabled) return;
    if (body->shape) {
        take_out(world, SET_STATIC, body);
        make_pending(world, SET_MOVING, body);
    }
    if (body_is_sought(body)) make_pending(world, SET_TARGETS, body);
    sets_note_motion(world, body);
}

/* Whether something in each of its sets already goes faster. */
static inline bool is_outrun(const struct body_index *index, const struct body *body) {
    double top = body->membership[SET_MOVING] == NOT_IN_SET ? INFINITY : index->sets[SET_MOVING].top_speed;
    if (body->membership[SET_TARGETS] != NOT_IN_SET) top = lesser(top, index->sets[SET_TARGETS].top_speed);
    return vec_dot(body->motion.arc.velocity, body->motion.arc.velocity) < top * top && !body->is_swinging;
}

void sets_note_motion(struct world *world, struct body *body) {
    if (body->moves && body->membership[SET_STATIC] != NOT_IN_SET) {
        take_out(world, SET_STATIC, body);
        make_pending(world, SET_MOVING, body);
    }
    if (body->membership[SET_MOVING] != NOT_IN_SET) raise_bounds(world, SET_MOVING, body);
    if (body->membership[SET_TARGETS] != NOT_IN_SET) raise_bounds(world, SET_TARGETS, body);
}

void sets_note_velocity(struct world *world, struct body *body) {
    if (body->membership[SET_STATIC] != NOT_IN_SET || !is_outrun(&world->cache.index, body))
        sets_note_motion(world, body);
}

void sets_note_team(struct world *world, struct body *body) {
    if (body->membership[SET_TARGETS] == NOT_IN_SET) return;
    take_out(world, SET_TARGETS, body);
    if (body_is_sought(body)) make_pending(world, SET_TARGETS, body);
}

void sets_remove(struct world *world, struct body *body) {
    for (int name = 0; name < SET_COUNT; name++)
        take_out(world, (enum set_name)name, body);
}

/* Whether its place in the set is a ball that goes in a straight line, as most of a crowd do. */
static inline bool is_plain(const struct body *body, enum set_name name) {
    return (body->sweeping || vec_is_zero(body->motion.arc.acceleration)) &&
           (name == SET_TARGETS ? body->is_centered : body->is_round);
}

static inline void span_axis(struct box *box, int axis, double middle, double half) {
    box->low[axis] = (float)(middle - half);
    box->high[axis] = (float)(middle + half);
}

static inline void set_plain_box(struct box *box, const struct body *body, enum set_name name, double from,
                                 double until) {
    const struct arc *arc = &body->motion.arc;
    vector middle = vec_add_scaled(arc->position, arc->velocity, (from + until) / 2 - body->since);
    vector travel = vec_scale(vec_abs(arc->velocity), (until - from) / 2 + 2 * INSTANT);
    double margin = BOX_MARGIN + (name == SET_TARGETS ? 0 : body->reach);
    margin += 0x1p-22 * (vec_largest_magnitude(middle) + vec_taxicab_length(travel) + margin);
    span_axis(box, 0, middle.x, travel.x + margin);
    span_axis(box, 1, middle.y, travel.y + margin);
    span_axis(box, 2, middle.z, travel.z + margin);
}

struct box body_box(const struct body *body, enum set_name name, double from, double until) {
    if (is_plain(body, name)) {
        struct box box;
        set_plain_box(&box, body, name, from, until);
        return box;
    }
    bool is_new_motion = body->moves && body->since == from;
    from -= 2 * INSTANT;
    double duration = until + 2 * INSTANT - from;
    /* The box allows for a turn of this duration either way, so the first rotation serves, and needs no
     * sines. */
    struct motion motion = is_new_motion ? body->motion : body_motion(body, from);
    if (is_new_motion) motion.arc = arc_from(&motion.arc, from - body->since);
    if (name == SET_TARGETS) {
        vector start = body_center(body, from);
        vector end = body_center(body, from + duration);
        double bulge =
            vec_taxicab_length(motion.arc.acceleration) * duration * duration / 8 +
            lesser(2, vec_taxicab_length(motion.spin) * duration) * vec_taxicab_length(body->center);
        return box_around(vec_min(start, end), vec_max(start, end), bulge + BOX_MARGIN);
    }
    salvo_shape bounds;
    if (body->is_posed) bounds = body_posed_bounds(body);
    struct box box = shape_swept_box(body->is_posed ? &bounds : body->shape, &motion, duration);
    for (int axis = 0; axis < 3; axis++) {
        box.low[axis] -= BOX_MARGIN;
        box.high[axis] += BOX_MARGIN;
    }
    return box;
}

static struct box box_of(const struct world *world, enum set_name name, const struct body *body) {
    return body_box(body, name, world->cache.index.from, world->cache.index.until);
}

static struct unbounded_body describe_unbounded(enum set_name name, const struct body *body, uint32_t slot) {
    if (name != SET_STATIC || body->shape->kind != SHAPE_PLANE) return (struct unbounded_body){.slot = slot};
    vector normal = quat_rotate(body->motion.rotation, body->shape->as.normal);
    return (struct unbounded_body){slot, normal, vec_dot(normal, body->motion.arc.position)};
}

static inline void note_extent(struct world *world, enum set_name name, const struct body *body) {
    raise_bounds(world, name, body);
    if (name == SET_TARGETS) raise_reach(&world->cache.index.sets[name], body);
}

static void measure_members(struct world *world, enum set_name name) {
    struct body_set *set = &world->cache.index.sets[name];
    set->top_speed = set->top_acceleration = set->top_reach = 0;
    double from = world->cache.index.from, until = world->cache.index.until;
    for (size_t i = 0; i < set->members.count; i++) {
        const struct body *body = bodies_fetch_in_turn(&world->state.bodies, set->members.items, i,
                                                       set->members.count, BODY_WALKING_BYTES);
        if (!set->members.items[i]) continue;
        if (is_plain(body, name)) {
            vector velocity = body->motion.arc.velocity;
            if (vec_dot(velocity, velocity) >= set->top_speed * set->top_speed)
                raise_bounds(world, name, body);
            if (name == SET_TARGETS) set->top_reach = greater(set->top_reach, body->reach);
            set_plain_box(&set->boxes.items[i], body, name, from, until);
        } else {
            note_extent(world, name, body);
            set->boxes.items[i] = box_of(world, name, body);
        }
    }
    set->bounds = box_around_all(set->boxes.items, set->boxes.count);
    set->needs_refit = true;
    set->wear++;
    for (size_t i = 0; i < set->unbounded.count; i++)
        note_extent(world, name, bodies_at(&world->state.bodies, set->unbounded.items[i].slot));
    set->until = set->judged_until = until;
}

static bool has_shifted_less(const struct box *old, const struct box *box, double distance) {
    return vec_largest_magnitude(vec_sub(vec_from_floats(old->low), vec_from_floats(box->low))) < distance;
}

/* Gives each pending body a place. One that has jumped less than `near` keeps its old one, for a refit. */
static void place_pending(struct world *world, enum set_name name, double near) {
    struct body_set *set = &world->cache.index.sets[name];
    for (size_t i = 0; i < set->pending.count; i++) {
        uint32_t slot = set->pending.items[i];
        struct body *body = bodies_at(&world->state.bodies, slot);
        body->membership[name] = IN_TREE;
        note_extent(world, name, body);
        if (is_unbounded(name, body)) {
            set->unbounded.items[set->unbounded.count++] = describe_unbounded(name, body, slot);
            continue;
        }
        struct box box = box_of(world, name, body);
        if (body->place[name] && has_shifted_less(&set->boxes.items[body->place[name] - 1], &box, near))
            continue;
        body_trees_vacate(world, name, body);
        set->members.items[set->members.count++] = slot;
        set->boxes.items[set->boxes.count++] = box;
        body->place[name] = (uint32_t)set->members.count;
        set->bounds = box_union(set->bounds, box);
    }
    set->pending.count = 0;
}

static bool make_room_for_pending(const struct world *world, enum set_name name, struct body_set *set) {
    size_t unbounded = set->unbounded.count, members = set->members.count + set->pending.count;
    for (size_t i = 0; i < set->pending.count; i++)
        unbounded += is_unbounded(name, bodies_at(&world->state.bodies, set->pending.items[i]));
    return array_reserve(world->env.allocator, &set->members, members) &&
           array_reserve(world->env.allocator, &set->boxes, members) &&
           array_reserve(world->env.allocator, &set->unbounded, unbounded);
}

/* If memory runs out, some bodies stay pending, and walks visit those one by one. */
static void refresh(struct world *world, enum set_name name, bool refits) {
    struct body_set *set = &world->cache.index.sets[name];
    if (!make_room_for_pending(world, name, set)) return;
    set->is_in_grid = false;
    size_t first_new = set->members.count;
    refits = refits || set->pending.count * 8 >= first_new;
    double side =
        vec_largest_magnitude(vec_sub(vec_from_floats(set->bounds.high), vec_from_floats(set->bounds.low)));
    place_pending(world, name,
                  refits && first_new > 0 ? side / sqrt((double)first_new) / SPACING_PER_DRIFT : 0);
    if (refits) measure_members(world, name);
    /* Trees that nothing has asked for since they wore out would only keep their gaps. */
    if (set->gaps * 2 > set->members.count || (set->gaps > 0 && set->wear > WEAR_BEFORE_REBUILD))
        body_trees_drop(world, name);
}

/* Whether the bodies would be further apart than this, if they were spread evenly through their bounds. */
static bool are_sparser_than(const struct body_set *set, double spacing) {
    double cells = 1;
    for (int axis = 0; axis < 3; axis++)
        cells *= greater(1, (set->bounds.high[axis] - set->bounds.low[axis]) / spacing);
    return cells > (double)set->members.count;
}

/* Walks allow for how far bodies may have drifted from their boxes. Among many bodies and few flights, those
 * wider walks cost less than measuring every body on every tick. */
static bool may_lag(const struct world *world, enum set_name name) {
    const struct body_set *set = &world->cache.index.sets[name];
    size_t outnumbering =
        name == SET_TARGETS ? world->state.projectiles.count / 4 : world->state.projectiles.count * 4;
    double lag = world->cache.index.until - set->until;
    return set->members.count > FEWEST_TO_LAG + outnumbering &&
           lag <= MOST_TICKS_OF_LAG * world->state.clock.dt &&
           are_sparser_than(set, SPACING_PER_DRIFT * set_drift(set, lag));
}

static void prepare(struct world *world, enum set_name name, size_t most_pending) {
    struct body_set *set = &world->cache.index.sets[name];
    bool has_moved = set->top_speed > 0 && set->judged_until < world->cache.index.until;
    bool refits = has_moved && !may_lag(world, name);
    if (refits || set->pending.count > most_pending || set->gaps * 2 > set->members.count)
        refresh(world, name, refits);
    if (has_moved && !refits) {
        set->judged_until = world->cache.index.until;
        set->wear++;
    }
}

void sets_measure(struct world *world, enum set_name name) {
    prepare(world, name, 0);
}

void sets_renew_trees(struct world *world, enum set_name name) {
    if (set_trees_lag(&world->cache.index.sets[name])) body_trees_build(world, name);
}

void sets_prepare(struct world *world, enum set_name name) {
    prepare(world, name, MAX_PENDING);
    sets_renew_trees(world, name);
}

void sets_prepare_for_flights(struct world *world) {
    prepare(world, SET_MOVING, MAX_PENDING);
    if (world->state.zones.all.count > 0) sets_renew_trees(world, SET_MOVING);
}

/* A look ahead knows nothing of poses. */
static bool may_settle(const struct body *body) {
    return body->membership[SET_MOVING] != NOT_IN_SET && body->membership[SET_STATIC] == NOT_IN_SET &&
           !body->moves && !body->is_proxy && !body->is_posed && !body->zone &&
           body->still_steps >= STEPS_BEFORE_SETTLING;
}

/* While a body as large as a level is moving, every flight is swept on every tick. Having them all look
 * ahead again costs about one such tick. */
static void void_look_aheads(struct world *world) {
    for (struct projectile *p = projectiles_next(&world->state.projectiles, NULL); p;
         p = projectiles_next(&world->state.projectiles, p)) {
        p->clear_for = -1;
        projectiles_block(&world->state.projectiles, p->slot)->wake[p->slot % LANES] = -INFINITY;
    }
    world->cache.index.looked_ahead = world->cache.index.from;
}

static void end_moving_spell(struct world *world, struct body *body) {
    if (body->membership[SET_STATIC] != NOT_IN_SET && body->moving_until <= world->cache.index.from)
        take_out(world, SET_MOVING, body);
}

void sets_note_still(struct world *world, struct body *body, struct still_ones *still) {
    end_moving_spell(world, body);
    if (!may_settle(body)) return;
    still->count++;
    still->longest = greater(still->longest, 2 * body->reach);
}

void sets_settle(struct world *world, struct still_ones still) {
    struct body_store *bodies = &world->state.bodies;
    size_t static_count = world->cache.index.sets[SET_STATIC].members.count;
    world->cache.index.steps_waited++;
    if (still.count == 0 || (still.count * 8 < static_count &&
                             world->cache.index.steps_waited * STATIC_BODIES_PER_STEP < static_count))
        return;

    if (world->cache.index.looked_ahead > world->cache.index.from &&
        still.longest > world->cache.movers.largest_drawn)
        void_look_aheads(world);
    for (size_t i = 0; i < bodies->active.count; i++) {
        struct body *body = bodies_fetch_in_turn(&world->state.bodies, bodies->active.items, i,
                                                 bodies->active.count, offsetof(struct body, change));
        if (!may_settle(body)) continue;
        make_pending(world, SET_STATIC, body);
        /* It stays moving as well, for the flights that looked ahead before it was there. */
        body->moving_until = world->cache.index.looked_ahead;
        end_moving_spell(world, body);
    }
    world->cache.index.steps_waited = 0;
    refresh(world, SET_STATIC, false);
    sets_renew_trees(world, SET_STATIC);
}

void sets_free(const salvo_allocator *allocator, struct body_index *index) {
    for (struct body_set *set = index->sets; set < index->sets + SET_COUNT; set++) {
        for (size_t i = 0; i < MAX_SET_TREES; i++)
            tree_free(allocator, &set->trees[i].tree);
        array_free(allocator, &set->pending);
        array_free(allocator, &set->members);
        array_free(allocator, &set->boxes);
        array_free(allocator, &set->unbounded);
    }
}
