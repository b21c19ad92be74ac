#include "sim/save/zone_archive.h"

#include "sim/save/fields.h"
#include "sim/save/pool_archive.h"

/* Whether an optional part follows. */
static bool archive_presence(struct archive *archive, const char *field, bool is_present) {
    return archive_has(archive, 2) && (is_present || archive_stores(archive)) &&
           archive_flag(archive, field, is_present);
}

void archive_stay_in_zones(struct archive *archive, struct world *world, struct projectile_cold *cold) {
    struct own_time *own = &cold->own_time;
    if (!archive_presence(archive, "having been in a zone",
                          cold->zones || cold->left_zone || own->scale != 1 || own->since != 0 ||
                              own->lost != 0))
        return;
    archive_marks(archive, world, "the zones that it is in", &cold->zones);
    NUMBER("timeScale", own->scale, SLOWEST_TIME, FASTEST_TIME);
    AMOUNT("the time at which its timeScale changed", own->since);
    AMOUNT("the time that it has lost", own->lost);
    INTEGER("the last zone that it left", cold->left_zone, UINT64_MAX);
    AMOUNT("the time at which it left a zone", cold->left_at);
    NUMBER("its margin on a zone's rim", cold->rim_margin, 0, MAX_MAGNITUDE);
}

static bool adopt_carrier(struct world *world, const struct zone *zone) {
    const struct projectile *p = projectiles_find(&world->state.projectiles, zone->carrier);
    if (p) return p->cold && (cold_of(world, p)->carries_zone = true);
    struct body *body = bodies_find(world, zone->carrier);
    return body && (body->carries_zone = true);
}

static void adopt(struct archive *archive, struct world *world, const struct zone *zone) {
    struct body *body = id_kind(zone->body) == ID_BODY ? bodies_find(world, zone->body) : NULL;
    bool fits = body && !body->zone && !body->is_target && body->shape &&
                (shape_can_fly(body->shape) || body->shape->kind == SHAPE_PLANE) &&
                (!zone->carrier || adopt_carrier(world, zone));
    if (!archive_require(archive, fits, "a zone is malformed") || !body) return;
    body->zone = (uint32_t)world->state.zones.all.count;
    world->state.zones.has_news |= zone->has_moved || zone->has_changed;
}

static void archive_zone(struct references *references, struct world *world, struct zone *zone) {
    struct archive *archive = references->archive;
    archive_begin_object(archive, "zone", zone->body, NULL);
    INTEGER("id", zone->body, UINT64_MAX);
    INTEGER("attachedTo", zone->carrier, UINT64_MAX);
    zone->effects.acceleration =
        archive_vector(archive, "acceleration", zone->effects.acceleration, MAX_MAGNITUDE);
    NUMBER("pull", zone->effects.pull, -STRONGEST_PULL, STRONGEST_PULL);
    NUMBER("timeScale", zone->effects.time_scale, SLOWEST_TIME, FASTEST_TIME);
    NUMBER("the time of its end", zone->ends_at, 0, INFINITY);
    zone->mask = reference_mask(references, "mask", zone->mask);
    zone->affects = (salvo_zone_affects)archive_integer(archive, "affects", zone->affects, SALVO_AFFECTS_ALL);
    INTEGER("the values that are its own", zone->own_effects, UINT8_MAX);
    FLAG("having just moved", zone->has_moved);
    FLAG("having just changed", zone->has_changed);
    archive_marks(archive, world, "the targets in it", &zone->targets);
}

void archive_zones(struct references *references, struct world *world) {
    struct archive *archive = references->archive;
    struct zone_store *zones = &world->state.zones;
    if (!archive_presence(archive, "having zones", zones->all.count > 0)) return;
    size_t count = archive_count(archive, "zones", zones->all.count, sizeof(struct zone));
    if (!archive_require_memory(archive, array_reserve(archive->allocator, &zones->all, count))) return;
    for (size_t i = 0; i < count && archive_is_ok(archive); i++) {
        if (archive_reads(archive)) zones->all.items[zones->all.count++] = (struct zone){0};
        archive_zone(references, world, &zones->all.items[i]);
        if (archive_reads(archive) && archive_is_ok(archive)) adopt(archive, world, &zones->all.items[i]);
    }
}
