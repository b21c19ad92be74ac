#include "sim/save/history_archive.h"

#include "base/assert.h"
#include "sim/save/fields.h"

void archive_stance(struct archive *archive, const char *field, const salvo_shape *shape,
                    struct stance **stance) {
    if (!archive_flag(archive, field, *stance != NULL)) return;
    size_t count = part_count(shape);
    if (archive_reads(archive)) {
        if (!archive_require(archive, count > 0 && shape->reach < INFINITY,
                             "a body that is posed has no parts") ||
            !archive_claim(archive, field, count + 2, sizeof(struct stance_part)))
            return;
        *stance = stance_new(archive->allocator, count);
        if (!archive_require_memory(archive, *stance != NULL)) return;
    }
    ASSERT(*stance);
    for (size_t i = 0; i < count; i++) {
        struct pose *pose = &(*stance)->parts[i].pose;
        pose->position = archive_vector(archive, "the position of a part", pose->position, MAX_MAGNITUDE);
        ROTATION("the rotation of a part", pose->rotation);
    }
    if (archive_reads(archive)) stance_measure(*stance, shape);
}

static void archive_past_motion(struct archive *archive, const struct history_page *page, struct body *body) {
    VECTOR("position", body->motion.arc.position);
    ROTATION("rotation", body->motion.rotation);
    VECTOR("center", body->center);
    if (!FLAG("moving", body->moves)) return;
    VECTOR("velocity", body->motion.arc.velocity);
    VECTOR("acceleration", body->motion.arc.acceleration);
    VECTOR("spin", body->motion.spin);
    NUMBER("the time of its last change", body->since, 0, page->until + 1);
}

static void archive_past_body(struct references *references, const struct world *world,
                              const struct history_page *page, struct past_body *past) {
    struct archive *archive = references->archive;
    struct body *body = &past->body;
    archive_begin_object(archive, "the history of body", body->id, NULL);
    INTEGER("id", body->id, UINT64_MAX);
    INTEGER("slot", past->slot, MAX_SLOTS);
    NUMBER("its end", past->until, page->from, page->until);
    FLAG("isTarget", body->is_target);
    /* Of a copy's place among the zones, all that counts is whether it has one. */
    bool is_zone = archive_flag(archive, "being a zone", body->zone != 0);
    if (archive_reads(archive)) body->zone = is_zone;
    FLAG("being dead", body->is_dead);
    FLAG("being unseekable", body->is_unseekable);
    FLAG("giving no cover", body->gives_no_cover);
    body->layer = (uint8_t)reference_layer(references, "layer", body->layer);
    NAME("team", body->team);
    NAME("material", body->material);
    INTEGER("userId", body->user_id, UINT64_MAX);
    INTEGER("its place among bodies", body->serial, MOST_SERIALS);
    archive_past_motion(archive, page, body);
    salvo_shape *shape = reference_shape(references, "shape", body->shape);
    if (archive_reads(archive)) body->shape = shape_retain(shape);
    archive_stance(archive, "its pose", shape, &body->posture.stance);
    archive_stance(archive, "the pose that it swung to", shape, &body->posture.destination);
    if (!archive_reads(archive)) return;

    body->is_proxy = id_kind(body->id) == ID_PROJECTILE;
    bool is_body = id_kind(body->id) == ID_BODY && id_slot(body->id) < world->state.bodies.pool.count;
    if (!archive_require(archive,
                         (is_body || body->is_proxy) && (!body->posture.destination || page->dt > INSTANT),
                         "the history has a wrong body"))
        return;
    body->life = BODY_PRESENT;
    body->is_posed = body->posture.stance || body->posture.destination;
    if (body->posture.destination) body_measure_swing(body, page->from, page->dt);
    body->reach = body_measure_reach(body);
}

static void archive_page(struct references *references, const struct world *world,
                         struct history_page **place, bool is_step) {
    struct archive *archive = references->archive;
    archive_begin_object(archive, is_step ? "a step of the history" : "a rest in the history", 0, NULL);
    size_t count =
        is_step ? archive_count(archive, "bodies", *place ? (*place)->count : 0, sizeof(struct past_body))
                : 1;
    if (archive_reads(archive)) {
        if (!archive_claim(archive, "the history", 1, sizeof **place + sizeof(struct past_body))) return;
        *place = history_page_new(archive->allocator, count);
        if (!archive_require_memory(archive, *place != NULL)) return;
    }
    struct history_page *page = *place;
    ASSERT(page);
    NUMBER("its start", page->from, 0, world->state.clock.now);
    NUMBER("its end", page->until, page->from, world->state.clock.now);
    if (is_step) NUMBER("its length", page->dt, 0, 3600);
    for (size_t i = 0; i < count && archive_is_ok(archive); i++)
        archive_past_body(references, world, page, &page->bodies[i]);
}

static void archive_pages(struct references *references, struct world *world, page_list *pages,
                          bool of_steps) {
    struct archive *archive = references->archive;
    archive_begin_object(archive, "the history", 0, NULL);
    size_t count =
        archive_count(archive, of_steps ? "steps" : "rests", pages->count, sizeof(struct history_page *));
    if (archive_reads(archive) &&
        !archive_require_memory(archive, array_reserve(archive->allocator, pages, count)))
        return;
    for (size_t i = 0; i < count && archive_is_ok(archive); i++) {
        struct history_page *page = archive_reads(archive) ? NULL : pages->items[i];
        archive_page(references, world, &page, of_steps);
        if (!archive_reads(archive) || !page) continue;
        pages->items[pages->count++] = page;
        archive_require(
            archive,
            !of_steps || (page->from < page->until && (i == 0 || pages->items[i - 1]->until == page->from)),
            "the history has a gap");
    }
}

void archive_history(struct references *references, struct world *world) {
    if (world->env.settings.history == 0) return;
    archive_pages(references, world, &world->state.history.steps, true);
    archive_pages(references, world, &world->state.history.rests, false);
}
