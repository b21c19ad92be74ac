#include "sim/query/first_contact.h"

#include "geometry/shapes/compound.h"
#include "geometry/sweep/first_contact.h"
#include "sim/query/body_geometry.h"
#include "sim/space/grid_walk.h"
#include "sim/space/look_ahead.h"

/* An estimate by area. The true count depends on the walker, and a budget must end at the same point on every
 * machine. */
double triangles_under(const salvo_shape *shape, double radius) {
    double area = vec_dot(shape->extent, shape->extent);
    double share = radius * radius < area ? radius * radius / area : 1, count = 0;
    if (shape->triangle_count > 0) return share * (double)shape->triangle_count;
    /* Going through the parts would cost a small probe more than its sweep does. */
    if (shape->kind != SHAPE_COMPOUND || share < 0.01) return 0;
    for (size_t i = 0; i < shape->as.compound->parts.count; i++)
        count += triangles_under(shape->as.compound->parts.items[i].shape, radius);
    return count;
}

double search_offer(struct first_contact *search, const struct body *body, const struct contact *contact) {
    if (!search->body || contact->time < search->contact.time || body->serial <= search->body->serial) {
        search->body = body;
        search->contact = *contact;
    }
    return contact->time;
}

double search_body(void *context, const struct body *body) {
    struct first_contact *search = context;
    search->visits++;
    double limit = search->body ? search->contact.time : search->duration;
    if (!filter_allows(search->world, search->filter, body)) return limit;
    if (search->frozen && search->probe->radius > 0)
        search->triangles += triangles_under(body->shape, search->probe->radius);

    struct contact contact;
    struct body_span span = {body, search->time, search->duration, search->frozen};
    return body_first_contact(search->probe, &span, limit, &contact) ? search_offer(search, body, &contact)
                                                                     : limit;
}

void search_first_contact(struct first_contact *search, enum set_name name) {
    if (set_is_empty(&search->world->cache.index.sets[name]) && !search->world->frame.past.is_active) return;
    double duration = search->body ? search->contact.time : search->duration;
    set_walk_along(search->world, name, &search->probe->arc, duration, probe_reach(search->probe),
                   search->time + (search->frozen ? 0 : duration),
                   &(struct visitor){search_body, search, search->filter->mask, 0});
}

void search_movers(struct world *world, struct first_contact *search) {
    double duration = search->body ? search->contact.time : search->duration;
    grid_walk_along(world, &search->probe->arc, duration, probe_reach(search->probe),
                    search->time + (search->frozen ? 0 : duration),
                    &(struct visitor){search_body, search, search->filter->mask, 0});
}

bool search_foreseen(struct first_contact *search, struct foreseen foreseen, double clear_time) {
    double limit = lesser(clear_time + 0.9 * LONE_TOUCH_TIME - search->time, search->duration);
    if (!foreseen.body || limit < 0) return false;
    /* A body that has moved since, or has taken over the slot, is moving until this look ahead has run out.
     */
    const struct body *body = bodies_at(&search->world->state.bodies, foreseen.body);
    if (body->membership[SET_STATIC] != IN_TREE || body->membership[SET_MOVING] != NOT_IN_SET ||
        !filter_allows(search->world, search->filter, body) ||
        !sweep_triangle(search->probe, body->shape, foreseen.triangle, &body->motion, search->duration, limit,
                        &search->contact))
        return false;
    search->body = body;
    return true;
}

static inline salvo_hit hit_of(const struct world *world, const struct body *body,
                               const struct contact *contact, double fraction) {
    name_id material = contact->material || !body ? contact->material : body->material;
    return (salvo_hit){.point = contact->point,
                       .normal = contact->normal,
                       .fraction = fraction,
                       .body = body ? body->id : 0,
                       .user_id = body ? body->user_id : 0,
                       .part = text_of(world, contact->part),
                       .material = text_of(world, material),
                       .is_target = body && body->is_target,
                       .started_inside = contact->started_inside,
                       .has_triangle = contact->triangle > 0,
                       .triangle = contact->triangle > 0 ? contact->triangle - 1 : 0};
}

salvo_hit hit_from_contact(const struct world *world, const struct body *body,
                           const struct contact *contact) {
    return hit_of(world, body, contact, 0);
}

void search_describe(const struct first_contact *search, salvo_hit *hit) {
    *hit = hit_of(search->world, search->body, &search->contact, search->contact.time);
}
