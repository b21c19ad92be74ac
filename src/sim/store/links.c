#include "sim/store/links.h"

#include "sim/store/past.h"

void link_set(struct world *world, const struct projectile *p, unsigned role, struct body *body) {
    ASSERT(p->cold && role < LINK_ROLES);
    uint32_t number = p->cold * LINK_ROLES + role;
    struct link *link = link_at(world, number);
    if (link->body) {
        bodies_at(&world->state.bodies, link->body)->load_count -= role != LINK_AIM;
        uint32_t *first = &bodies_at(&world->state.bodies, link->body)->first_link;
        *(link->previous ? &link_at(world, link->previous)->next : first) = link->next;
        if (link->next) link_at(world, link->next)->previous = link->previous;
    }
    *link = (struct link){0};
    if (!body) return;
    *link = (struct link){bodies_slot(&world->state.bodies, body), 0, body->first_link};
    if (link->next) link_at(world, link->next)->previous = number;
    body->first_link = number;
    body->load_count += role != LINK_AIM;
}

struct body *link_body(const struct world *world, const struct projectile *p, unsigned role) {
    uint32_t slot = p->cold ? cold_of(world, p)->links[role].body : 0;
    return slot ? bodies_at(&world->state.bodies, slot) : NULL;
}

const struct body *link_seen(const struct world *world, const struct projectile *p, unsigned role) {
    const struct body *body = link_body(world, p, role);
    bool looks_back = world->frame.past.is_active && may_change(world, p) && !other_moment(world, p);
    return looks_back ? body_as_seen(world, body) : body;
}

void links_clear_supports(struct world *world, const struct projectile *p) {
    for (unsigned role = LINK_SUPPORT; p->cold && role < LINK_ROLES; role++)
        link_set(world, p, role, NULL);
}
