/* Each body's list of the projectiles that aim at it, ride on it or rest on it. */
#include "sim/flight/flight.h"
#include "sim/step/step.h"

static struct link *link_at(const struct world *world, uint32_t number) {
    return &fleet_extra(&world->fleet, number / LINK_ROLES)->links[number % LINK_ROLES];
}

static struct projectile *holder_of(const struct world *world, uint32_t number) {
    return fleet_at(&world->fleet, fleet_extra(&world->fleet, number / LINK_ROLES)->slot);
}

void link_set(struct world *world, const struct projectile *p, unsigned role, struct body *body) {
    uint32_t number = p->extra * LINK_ROLES + role;
    struct link *link = link_at(world, number);
    if (link->body) {
        bodies_at(&world->bodies, link->body)->load_count -= role != LINK_AIM;
        uint32_t *first = &bodies_at(&world->bodies, link->body)->first_link;
        *(link->previous ? &link_at(world, link->previous)->next : first) = link->next;
        if (link->next) link_at(world, link->next)->previous = link->previous;
    }
    *link = (struct link){0};
    if (!body) return;
    *link = (struct link){bodies_slot(&world->bodies, body), 0, body->first_link};
    if (link->next) link_at(world, link->next)->previous = number;
    body->first_link = number;
    body->load_count += role != LINK_AIM;
}

struct body *link_body(const struct world *world, const struct projectile *p, unsigned role) {
    uint32_t slot = p->extra ? extra_of(world, p)->links[role].body : 0;
    return slot ? bodies_at(&world->bodies, slot) : NULL;
}

void links_clear_supports(struct world *world, const struct projectile *p) {
    for (unsigned role = LINK_SUPPORT; p->extra && role < LINK_ROLES; role++)
        link_set(world, p, role, NULL);
}

/* The next link that is another projectile's, since renewing a flight remakes all of its supports. */
static uint32_t next_of_another(const struct world *world, uint32_t number) {
    uint32_t next = link_at(world, number)->next;
    while (next && next / LINK_ROLES == number / LINK_ROLES)
        next = link_at(world, next)->next;
    return next;
}

void links_body_moved(struct world *world, struct body *body) {
    for (uint32_t number = body->first_link; number;) {
        struct projectile *p = holder_of(world, number);
        bool rests = number % LINK_ROLES != LINK_AIM && p->supported;
        number = rests ? next_of_another(world, number) : link_at(world, number)->next;
        if (rests) flight_renew(world, p);
    }
}

void links_body_jumped(struct world *world, const struct body *body) {
    if (!world->bodies.has_had_proxies || body->load_count == 0) return;
    for (uint32_t number = body->first_link; number; number = link_at(world, number)->next)
        bodies_follow_projectile(world, holder_of(world, number));
}

void links_body_gone(struct world *world, struct body *body) {
    world->ranked.count = 0;
    while (body->first_link) {
        unsigned role = body->first_link % LINK_ROLES;
        struct projectile *p = holder_of(world, body->first_link);
        if (role == LINK_AIM) {
            link_set(world, p, role, NULL);
            p->lost_aim = true;
            struct ranked_id loser = {0, p->serial, projectile_id(p)};
            remember_failure(world, array_push(world->allocator, &world->ranked, loser));
        } else if (p->state == SALVO_ATTACHED) {
            p->falling = true;
            flight_let_go(world, p);
        } else {
            link_set(world, p, role, NULL);
            flight_renew(world, p);
        }
    }
    sort_ranked(world);
    for (size_t i = 0; i < world->ranked.count; i++)
        message_defer(world, (struct action){ACTION_LOSE_AIM, 0, world->ranked.items[i].id});
}
