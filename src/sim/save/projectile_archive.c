#include "sim/save/projectile_archive.h"

#include "sim/motion/flight_change.h"
#include "sim/save/fields.h"
#include "sim/save/key_archive.h"
#include "sim/save/pool_archive.h"
#include "sim/save/zone_archive.h"
#include "sim/store/links.h"
#include "sim/store/multipliers.h"
#include "sim/store/shot_weapons.h"

/* A steering goes by its part, as its index depends on the reloads that there have been. */
static uint8_t archive_steering(struct archive *archive, const char *field, const struct prefab *prefab,
                                uint8_t steering) {
    uint64_t part = archive_integer(
        archive, field, steering == NO_STEERING ? 0 : prefab->steerings[steering].part + 1U, UINT8_MAX);
    for (uint8_t index = 0; index < prefab->steering_count; index++)
        if (prefab->steerings[index].part + 1U == part) return index;
    return NO_STEERING;
}

static void archive_lanes(struct archive *archive, const char *field, float lanes[3][LANES], unsigned lane) {
    vector value =
        archive_vector(archive, field, lane_vector((const float(*)[LANES])lanes, lane), LARGEST_SAVED);
    lanes[0][lane] = (float)value.x;
    lanes[1][lane] = (float)value.y;
    lanes[2][lane] = (float)value.z;
}

static void archive_flight(struct archive *archive, struct world *world, struct projectile *p) {
    struct flight_block *block = projectiles_block(&world->state.projectiles, p->slot);
    unsigned lane = p->slot % LANES;
    archive_lanes(archive, "velocity", block->velocity, lane);
    archive_lanes(archive, "position", block->position, lane);
    vec_to_floats(
        archive_vector(archive, "the fine part of position", vec_from_floats(p->residual), LARGEST_SAVED),
        p->residual);
    archive_lanes(archive, "acceleration", block->acceleration, lane);
    NUMBER("the time of its last change", block->start[lane], 0, world->state.clock.now + 1);
}

static void archive_links(struct archive *archive, struct world *world, const struct projectile *p) {
    for (unsigned role = 0; role < LINK_ROLES; role++) {
        const struct body *linked = link_body(world, p, role);
        size_t count = world->state.bodies.pool.count;
        uint32_t slot = (uint32_t)archive_integer(
            archive, role == LINK_AIM ? "the slot of its aim" : "the slot of its support",
            linked ? bodies_slot(&world->state.bodies, linked) : 0, count - (count > 0));
        if (archive_reads(archive) && slot) link_set(world, p, role, bodies_at(&world->state.bodies, slot));
    }
}

/* Its own values for its steering are left out: the script layer gives them again from that steering's
 * `self`. */
static void archive_cold(struct archive *archive, struct world *world, struct projectile *p) {
    struct projectile_cold *cold = cold_of(world, p);
    archive_links(archive, world, p);
    if (FLAG("aimPoint", cold->has_aim_point)) VECTOR("aimPoint", cold->aim_point);
    if (FLAG("maxLifeTime", cold->has_life_time)) NUMBER("maxLifeTime", cold->life_time, 0, INFINITY);
    if (FLAG("collisionRadius", cold->has_radius)) NUMBER("collisionRadius", cold->radius, 0, MAX_MAGNITUDE);
    if (archive_has(archive, 2) && FLAG("damageScale", cold->has_damage_scale))
        NUMBER("damageScale", cold->damage_scale, 0, MAX_DAMAGE_FACTOR);
    if (FLAG("passing a host's surface", cold->passes_host_surface))
        INTEGER("the host's surface", cold->passing_user_id, UINT64_MAX);
    if (FLAG("teleported", cold->has_teleported)) {
        VECTOR("the start of its first teleport", cold->first_teleport_from);
        VECTOR("the end of its last teleport", cold->last_teleport_to);
        AMOUNT("the range between teleports", cold->range_between_teleports);
    }
    if (archive_has(archive, 2) && INTEGER("its shot", cold->tag.shot, UINT64_MAX))
        INTEGER("its random stream", cold->tag.stream, UINT64_MAX);
    if (archive_has(archive, 2) && FLAG("being a ray", cold->is_ray))
        NUMBER("the range that is left", cold->range_left, 0, MAX_MAGNITUDE);
    FLAG("arriving", cold->arriving);
    FLAG("flying out", cold->flying_out);
    NUMBER("the length of its segment", cold->segment_duration, 0, INFINITY);
    VECTOR("the segment's excess of velocity", cold->velocity_excess);
    VECTOR("the standing acceleration", cold->standing_acceleration);
    NUMBER("the time of its explosion", cold->exploded_at, -INFINITY, LARGEST_SAVED);
    cold->sensings = (uint32_t)archive_key(archive, cold->sensings, UINT32_MAX);
    AMOUNT("the start of its steering", cold->steering_began);
    VECTOR("course", cold->course);
    AMOUNT("the lob's height", cold->lift.height);
    NUMBER("the lob's rate", cold->lift.rate, -1e100, 1e100);
    NUMBER("the lob's acceleration", cold->lift.acceleration, -1e100, 1e100);
    AMOUNT("the lob's time", cold->lift.since);
    ROTATION("rotation", cold->rotation);
    VECTOR("spin", cold->spin);
    AMOUNT("the time of its rotation", cold->posed_at);
    VECTOR("its place on its carrier", cold->attached_at);
    if (archive_has(archive, 2)) INTEGER("the part that carries it", cold->carrier_part, MAX_COMPOUND_PARTS);
    archive_marks(archive, world, "the bodies that it has passed", &cold->passing);
    archive_stay_in_zones(archive, world, cold);
    TIMER_SLOT("its newest timer", cold->first_timer);
    TIMER_SLOT("its newest watch", cold->first_watch);
    INTEGER("the slot of its hitbox", cold->proxy, UINT32_MAX);
    archive_require(
        archive, !archive_reads(archive) || cold->segment_duration > 0 || vec_is_zero(cold->velocity_excess),
        "a segment has no length");
}

static void read_columns(struct archive *archive, struct page *page, const struct prefab *prefab,
                         size_t place) {
    for (size_t left = archive_count(archive, "kernel fields", 0, 0); left > 0 && archive_is_ok(archive);
         left--) {
        uint64_t key = archive_integer(archive, "a kernel field", 0, UINT64_MAX);
        uint32_t column = 0;
        while (column < prefab->column_count && prefab->column_keys[column] != key)
            column++;
        if (archive_require(archive, column < prefab->column_count, "a kernel field is unknown") &&
            archive_claim(archive, "kernel fields",
                          column < page->column_count ? 0 : column + 1 - page->column_count,
                          sizeof(page_column)) &&
            archive_require_memory(archive, page_need_columns(archive->allocator, page, column + 1)))
            page->columns[column][place] = archive_any_number(archive, "a kernel field", 0);
    }
}

/* Columns go by their keys, as their numbers depend on the reloads that there have been. */
static void write_columns(struct archive *archive, const struct page *page, const struct prefab *prefab,
                          size_t place) {
    uint32_t most = page->column_count < prefab->column_count ? page->column_count : prefab->column_count;
    size_t count = 0;
    for (uint32_t column = 0; column < most; column++)
        count += !isnan(page->columns[column][place]);
    archive_count(archive, "the number of kernel fields", count, 0);
    for (uint64_t last = 0; count > 0; count--) {
        uint32_t next = most;
        for (uint32_t column = 0; column < most; column++)
            if (!isnan(page->columns[column][place]) && prefab->column_keys[column] > last &&
                (next == most || prefab->column_keys[column] < prefab->column_keys[next]))
                next = column;
        last = archive_integer(archive, "a kernel field", prefab->column_keys[next], UINT64_MAX);
        archive_any_number(archive, "a kernel field of its self", page->columns[next][place]);
    }
}

static void archive_flags(struct archive *archive, struct projectile *p) {
    FLAG("bounced", p->bounced);
    FLAG("resting or sliding", p->supported);
    FLAG("holding its rotation", p->posed);
    FLAG("falling", p->falling);
    FLAG("having lost its aim", p->lost_aim);
    FLAG("waiting to be steered", p->unsteered);
    if (archive_stores(archive)) FLAG("barring kernels", p->bars_kernels);
}

/* Works out again what only serves speed. */
static void wake(struct archive *archive, struct world *world, struct projectile *p) {
    const struct prefab *prefab = prefab_of(world, p);
    struct flight_block *block = projectiles_block(&world->state.projectiles, p->slot);
    block->radius[p->slot % LANES] = (float)(prefab->shape ? prefab->shape->reach : flight_radius(world, p));
    block->wake[p->slot % LANES] = -INFINITY;
    forget_look_ahead(p);
    p->has_had_watch = p->cold && cold_of(world, p)->first_watch;
    flight_set_state(world, p, (salvo_projectile_state)p->state);
    archive_require(archive, p->cold || !p->lost_aim, "a projectile has lost an aim that it never had");
}

static void archive_weapon(struct archive *archive, struct world *world, const struct projectile *p) {
    salvo_id weapon = archive_integer(archive, "weapon", shot_weapon(world, projectile_id(p)), UINT64_MAX);
    if (archive_reads(archive) && weapon &&
        archive_require(archive, id_kind(weapon) == ID_SCRIPTED, "a projectile's weapon is not one") &&
        archive_require_memory(archive, shot_weapons_reserve(world)))
        shot_set_weapon(world, projectile_id(p), weapon);
}

static void archive_projectile(struct references *references, struct world *world, struct projectile *p) {
    struct archive *archive = references->archive;
    struct projectile_store *store = &world->state.projectiles;
    struct prefab *prefab = archive_reads(archive) ? NULL : world->env.catalog->prefabs.items[p->prefab];
    if (prefab) archive_begin_object(archive, "projectile", projectile_id(p), prefab->name);
    prefab = reference_prefab(references, "prefab", prefab);
    if (!archive_require(archive, prefab && prefab->definition, "a projectile has no prefab") || !prefab)
        return;
    p->prefab = prefab->number;
    if (!archive_stores(archive)) archive_integer(archive, "slot", p->slot, UINT32_MAX);
    INTEGER("the generation of its id", p->generation, UINT32_MAX);
    INTEGER("state", p->state, SALVO_RIGIDBODY);
    archive_flight(archive, world, p);
    NUMBER("the time of its launch", p->birth, 0, world->state.clock.now + 1);
    p->serial =
        archive_integer(archive, "its place among launches", p->serial, MOST_LAUNCHES) & MOST_LAUNCHES;
    archive_projectile_key(archive, p);
    INTEGER("userId", p->user_id, UINT64_MAX);
    INTEGER("owner", p->owner, UINT64_MAX);
    if (archive_has(archive, 2)) archive_weapon(archive, world, p);
    NAME("team", p->team);
    INTEGER("the count of its random draws", p->random_count, UINT32_MAX);
    INTEGER("generation", p->lineage, UINT16_MAX);
    INTEGER("the count of quick contacts", p->quick_contacts, UINT8_MAX);
    p->steering = archive_steering(archive, "the part that steers", prefab, p->steering);
    p->last_timed_steering =
        archive_steering(archive, "the last steering to be due", prefab, p->last_timed_steering);
    archive_flags(archive, p);
    if (archive_reads(archive))
        read_columns(archive, projectiles_page(store, p->slot), prefab, p->slot % PAGE_SLOTS);
    else
        write_columns(archive, projectiles_page(store, p->slot), prefab, p->slot % PAGE_SLOTS);
    if (archive_flag(archive, "having rare fields", p->cold != 0)) {
        archive_claim(archive, "projectiles", 1, sizeof(struct projectile_cold));
        if (archive_require_memory(archive, projectiles_need_cold(archive->allocator, store, p) != NULL))
            archive_cold(archive, world, p);
    }
    if (archive_reads(archive) && archive_is_ok(archive)) wake(archive, world, p);
}

/* Pages are added for a ghost too, so their number is no part of the state. */
static uint32_t count_used_slots(const struct projectile_store *store) {
    uint32_t count = (uint32_t)(store->pages.count * PAGE_SLOTS);
    while (count > 1 && projectiles_at(store, count - 1)->generation == 0)
        count--;
    return count > 1 ? count : 0;
}

static void read_projectiles(struct references *references, struct world *world) {
    struct archive *archive = references->archive;
    struct projectile_store *store = &world->state.projectiles;
    size_t count = archive_count(archive, "projectiles", 0, sizeof(struct page) / PAGE_SLOTS);
    archive_require(archive, count <= MAX_SLOTS + 1, "there are too many projectiles");
    while (store->pages.count * PAGE_SLOTS < count && archive_is_ok(archive))
        archive_require_memory(archive, projectiles_add_page(archive->allocator, store));
    for (uint32_t slot = 0; (slot = archive_next_slot(archive, slot, 0, count)) != 0;) {
        struct projectile *p = projectiles_at(store, slot);
        *p = (struct projectile){
            .slot = slot, .alive = true, .steering = NO_STEERING, .last_timed_steering = NO_STEERING};
        page_set_bit(projectiles_page(store, slot)->taken, slot, true);
        store->count++;
        archive_projectile(references, world, p);
    }
}

void archive_projectiles(struct references *references, struct world *world) {
    struct archive *archive = references->archive;
    const struct projectile_store *store = &world->state.projectiles;
    if (archive_reads(archive)) {
        read_projectiles(references, world);
        return;
    }
    if (archive_stores(archive)) archive_count(archive, "projectiles", count_used_slots(store), 0);
    uint32_t previous = 0;
    for (struct projectile *p = projectiles_next(store, NULL); p; p = projectiles_next(store, p)) {
        previous = archive_next_slot(archive, previous, p->slot, 0);
        archive_projectile(references, world, p);
    }
    archive_next_slot(archive, previous, 0, 0);
}

void archive_free_projectiles(struct archive *archive, struct world *world) {
    const struct projectile_store *store = &world->state.projectiles;
    uint64_t count = archive_integer(archive, "the slots of projectiles", count_used_slots(store),
                                     store->pages.count * PAGE_SLOTS);
    for (uint32_t slot = 1; slot < count; slot++) {
        struct projectile *p = projectiles_at(store, slot);
        if (!p->alive) INTEGER("the generation of a projectile's slot", p->generation, UINT32_MAX);
    }
}
