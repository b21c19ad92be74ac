#include "sim/save/event_archive.h"

#include "sim/save/fields.h"
#include "sim/save/key_archive.h"

/* 0 for none, 1 for one that the script layer saves, and from 2 on a plain one. */
static uint32_t archive_payload(const struct references *references, uint32_t payload) {
    uint32_t plain = references->first_plain_payload;
    uint64_t code =
        archive_integer(references->archive, "having further fields",
                        payload >= plain ? payload - plain + 2 : payload > 0, UINT32_MAX - plain + 2);
    if (!archive_reads(references->archive)) return payload;
    return (uint32_t)(code >= 2 ? plain + (code - 2) : code);
}

static void archive_event(struct references *references, salvo_event *event) {
    struct archive *archive = references->archive;
    event->type = (salvo_event_type)archive_integer(archive, "type", event->type, SALVO_EVENT_LEAVE);
    archive_require(archive, event->type != SALVO_EVENT_ERROR, "an error is among its events");
    TEXT("name", event->name);
    event->prefab = reference_definition(references, "prefab", event->prefab);
    AMOUNT("time", event->time);
    event->key = archive_key(archive, event->key, UINT64_MAX);
    INTEGER("projectile", event->projectile, UINT64_MAX);
    INTEGER("body", event->body, UINT64_MAX);
    INTEGER("source", event->source, UINT64_MAX);
    INTEGER("projectileUserId", event->projectile_user_id, UINT64_MAX);
    INTEGER("userId", event->body_user_id, UINT64_MAX);
    /* A script may give these any finite numbers. */
    event->position = archive_vector(archive, "position", event->position, INFINITY);
    event->point = archive_vector(archive, "point", event->point, INFINITY);
    event->normal = archive_vector(archive, "normal", event->normal, INFINITY);
    event->vector = archive_vector(archive, "velocity or impulse", event->vector, INFINITY);
    NUMBER("amount", event->amount, 0,
           event->type == SALVO_EVENT_FIRE || event->type == SALVO_EVENT_ANIM ? UINT32_MAX : INFINITY);
    TEXT("part", event->part);
    TEXT("material", event->material);
    FLAG("being about a target", event->body_is_target);
    FLAG("startedInside", event->started_inside);
    TRIANGLE(event);
    event->payload = archive_payload(references, event->payload);
    if (archive_has(archive, 2) && (event->type == SALVO_EVENT_DAMAGE || event->type == SALVO_EVENT_DEATH ||
                                    event->type == SALVO_EVENT_RAY)) {
        INTEGER("weapon", event->weapon, UINT64_MAX);
        TEXT("weaponName", event->weapon_name);
    }
}

void archive_events(struct references *references, const char *kind, event_list *events) {
    struct archive *archive = references->archive;
    size_t count = archive_stores(archive)
                       ? archive_count(archive, "events", events->count, sizeof *events->items)
                       : events->count;
    if (!archive_require_memory(archive, array_reserve(archive->allocator, events, count))) return;
    for (size_t i = 0; i < count && archive_is_ok(archive); i++) {
        if (archive_reads(archive)) events->items[events->count++] = (salvo_event){0};
        archive_begin_object(archive, kind, i + 1, NULL);
        archive_event(references, &events->items[i]);
    }
    if (!archive_stores(archive)) archive_integer(archive, "the number of events", count, SIZE_MAX);
}
