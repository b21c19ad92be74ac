#include "sim/space/body_trees.h"

enum {
    /* Each batch of members is at least this many times as large as the next. */
    BATCH_RATIO = 4,
    FEWEST_TO_SPLIT = 64,
    MOST_GROUPS = 8
};

void body_set_add_pending(struct body_set *set, enum set_name name, struct body *body, uint32_t slot) {
    ASSERT(set->pending.count < set->pending.capacity);
    body->membership[name] = PENDING;
    body->pending_at[name] = (uint32_t)set->pending.count;
    set->pending.items[set->pending.count++] = slot;
}

static struct body *member_at(const struct world *world, const struct body_set *set, size_t index) {
    return bodies_at(&world->state.bodies, set->members.items[index]);
}

void body_trees_vacate(struct world *world, enum set_name name, struct body *body) {
    struct body_set *set = &world->cache.index.sets[name];
    uint32_t place = body->place[name];
    if (!place) return;
    if (place > set->in_trees) {
        size_t last = set->boxes.count = --set->members.count;
        member_at(world, set, last)->place[name] = place;
        set->members.items[place - 1] = set->members.items[last];
        set->boxes.items[place - 1] = set->boxes.items[last];
    } else {
        set->members.items[place - 1] = 0;
        set->boxes.items[place - 1] = box_empty();
        set->gaps++;
    }
    body->place[name] = 0;
}

static void close_gaps(struct body_set *set, size_t first) {
    size_t kept = first;
    for (size_t i = first; i < set->members.count; i++) {
        if (!set->members.items[i]) continue;
        set->members.items[kept] = set->members.items[i];
        set->boxes.items[kept++] = set->boxes.items[i];
    }
    set->gaps -= set->members.count - kept;
    set->members.count = set->boxes.count = kept;
}

/* Searches leave out whole layers, and searches for enemies a whole team. */
static uint64_t group_of(enum set_name name, const struct body *body) {
    return (uint64_t)(name == SET_TARGETS ? body->team : 0) << 8 | body->layer;
}

/* Moves the members of one group to `first`, and counts them. */
static size_t gather_group(const struct world *world, struct body_set *set, enum set_name name, size_t first,
                           uint64_t group) {
    size_t end = first;
    for (size_t i = first; i < set->members.count; i++) {
        if (group_of(name, member_at(world, set, i)) != group) continue;
        uint32_t slot = set->members.items[i];
        struct box box = set->boxes.items[i];
        set->members.items[i] = set->members.items[end];
        set->boxes.items[i] = set->boxes.items[end];
        set->members.items[end] = slot;
        set->boxes.items[end++] = box;
    }
    return end - first;
}

static bool add_tree(struct world *world, struct body_set *set, enum set_name name, size_t batch,
                     size_t first, size_t count) {
    ASSERT(set->tree_count < MAX_SET_TREES);
    struct body_tree *added = &set->trees[set->tree_count];
    if (!tree_build(world->env.allocator, &added->tree, set->boxes.items + first, count)) return false;
    set->tree_count++;
    added->batch = (uint32_t)batch;
    added->first = (uint32_t)first;
    added->layers = 0;
    added->team = member_at(world, set, first)->team;
    for (size_t i = first; i < first + count; i++) {
        struct body *body = member_at(world, set, i);
        body->place[name] = (uint32_t)i + 1;
        added->layers |= (uint64_t)1 << body->layer;
        if (body->team != added->team) added->team = 0;
        set->bounds = box_union(set->bounds, set->boxes.items[i]);
    }
    return true;
}

/* Each large group gets its own tree, and the rest share one. Returns the first member that is still without.
 */
static size_t add_batch(struct world *world, struct body_set *set, enum set_name name, size_t batch) {
    size_t first = batch, end = set->members.count;
    for (size_t sample = 0;
         sample < MOST_GROUPS && end - first >= FEWEST_TO_SPLIT && set->tree_count < MAX_SET_TREES / 2;
         sample++) {
        uint64_t group = group_of(name, member_at(world, set, first + (end - first) * sample / MOST_GROUPS));
        size_t count = gather_group(world, set, name, first, group);
        if (count * MOST_GROUPS < end - batch) continue;
        if (!add_tree(world, set, name, batch, first, count)) return first;
        first += count;
    }
    return first == end || add_tree(world, set, name, batch, first, end - first) ? end : first;
}

void body_trees_drop(struct world *world, enum set_name name) {
    struct body_set *set = &world->cache.index.sets[name];
    close_gaps(set, 0);
    set->tree_count = set->in_trees = 0;
    for (size_t i = 0; i < set->members.count; i++)
        member_at(world, set, i)->place[name] = (uint32_t)i + 1;
}

void body_trees_build(struct world *world, enum set_name name) {
    struct body_set *set = &world->cache.index.sets[name];
    size_t first = set->wear >= WEAR_BEFORE_REBUILD && set->needs_refit ? 0 : set->in_trees;
    for (; set->tree_count > 0; set->tree_count--) {
        size_t batch = set->trees[set->tree_count - 1].batch;
        if (batch < first && first - batch >= BATCH_RATIO * (set->members.count - first)) break;
        if (batch < first) first = batch;
    }
    if (first == 0) set->wear = 0;
    if (first == 0) set->bounds = box_empty();
    for (size_t i = 0; set->needs_refit && i < set->tree_count; i++)
        tree_refit(&set->trees[i].tree, set->boxes.items + set->trees[i].first);
    set->needs_refit = false;
    close_gaps(set, first);
    size_t built = add_batch(world, set, name, first);
    for (size_t i = built; i < set->members.count; i++) {
        member_at(world, set, i)->place[name] = 0;
        body_set_add_pending(set, name, member_at(world, set, i), set->members.items[i]);
    }
    set->in_trees = set->members.count = set->boxes.count = built;
}
