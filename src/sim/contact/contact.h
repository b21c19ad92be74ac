/* Finding what a projectile touches, and what then becomes of it. */
#ifndef SALVO_SIM_CONTACT_CONTACT_H
#define SALVO_SIM_CONTACT_CONTACT_H

#include "sim/flight/flight.h"

/* A rebound slower than this slides or rests. */
#define SLOWEST_REBOUND 0.1

/* Which bodies a sweep can hit. */
struct filter {
    uint64_t mask;
    salvo_id ignored[2];
    bool only_aim;
    salvo_id aim;
    uint32_t passing;
};

struct filter filter_of(const struct world *world, const struct projectile *p);

static inline bool filter_allows(const struct world *world, const struct filter *filter,
                                 const struct body *body) {
    return filter->mask >> body->layer & 1 && body->id != filter->ignored[0] &&
           body->id != filter->ignored[1] &&
           !(filter->only_aim && body->is_target && body->id != filter->aim) &&
           !(filter->passing && marks_contain(&world->fleet, filter->passing, body->id));
}

/* A search for the first contact of a probe, from `time` on. Ties go to the body that was added first. */
struct first_contact {
    const struct world *world;
    const struct probe *probe;
    const struct filter *filter;
    double time, duration;
    bool frozen;             /* Bodies stand where they are at `time`. */
    const struct body *body; /* NULL until something is hit. */
    struct contact contact;
};

/* search.c. The sets must be prepared. */
void search_first_contact(struct first_contact *search, enum set_name name);

struct outlook {
    double clear_time; /* Before it, the flight meets no settled body. */
    bool ends_at_surface;
    struct foreseen foreseen;
};

/* It walks the tree up to `walk_limit`, and skips what lies outside all settled bodies up to `limit`. */
struct outlook search_ahead(const struct first_contact *search, double walk_limit, double limit);
/* Stands for the search of the settled set if it finds a contact. The look ahead ended at `clear_time`. */
bool search_foreseen(struct first_contact *search, struct foreseen foreseen, double clear_time);

enum {
    MAX_SURFACES = 6
};

struct surface {
    vector normal, velocity;
    double gap;
    uint32_t body; /* A slot, or 0 for a surface of the host's. */
    uint64_t serial;
};

struct surfaces {
    struct surface items[MAX_SURFACES];
    size_t count;
};

/* Those within `max_gap` of the probe's start, nearest first. */
void search_surfaces(struct world *world, const struct probe *probe, const struct filter *filter, double time,
                     double max_gap, struct surfaces *surfaces);

/* placement.c */
/* The least push along the normals that takes `start` to at least floors[i] along each normal. The share of
 * each is stored in `pushes`. */
vector surfaces_push(const struct surfaces *surfaces, vector start, const double *floors, double *pushes);
/* Where a contact leaves the probe: clear of the surface, and not through any other. */
vector place_after_contact(struct world *world, const struct projectile *p, const struct plan *plan,
                           vector relative_velocity);
/* For a shape that starts inside: turns the contact round if leaving by it would cross a surface. */
void face_own_side(struct world *world, const struct projectile *p, struct plan *plan);
/* Moves a shape that has turned out of whatever it now overlaps. */
vector place_after_turn(struct world *world, const struct projectile *p, double time);

/* host.c: the host's own physics. Each gives false on a miss. */
bool host_sweep(struct world *world, const salvo_host_sweep *sweep, salvo_host_hit *hit);
bool host_first_contact(struct world *world, const struct projectile *p, double time, double duration,
                        struct plan *plan);
/* The surface just beneath it, as seen along `down`. */
bool host_surface(struct world *world, const struct projectile *p, double time, vector position, vector down,
                  double max_gap, struct surface *surface);

/* collide.c. The plan must be a copy, as hooks move the timeline's. */
void collide(struct world *world, struct projectile *p, struct plan *plan);
salvo_hit hit_from_contact(const struct world *world, const struct body *body, const struct contact *contact);

#endif
