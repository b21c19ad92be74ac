/* Probes against the world's bodies. No result depends on the order in which a tree offers them. */
#ifndef SALVO_SIM_QUERY_FIRST_CONTACT_H
#define SALVO_SIM_QUERY_FIRST_CONTACT_H

#include "sim/space/filter.h"

/* A search for the first contact of a probe, from `time` on. Ties go to the body that was added first. */
struct first_contact {
    const struct world *world;
    const struct probe *probe;
    const struct filter *filter;
    double time, duration;
    bool frozen;             /* Bodies stand where they are at `time`. */
    const struct body *body; /* NULL until something is hit. */
    struct contact contact;
    uint32_t visits;  /* Bodies looked at. */
    double triangles; /* In a frozen search, about how many of theirs. */
};

/* The sets must be prepared. */
void search_first_contact(struct first_contact *search, enum set_name name);
/* The same for SET_MOVING and a short path, after sets_prepare_for_flights. */
void search_movers(struct world *world, struct first_contact *search);
/* Its parts, which return the time that it has still to beat. The context is a search, and a contact that is
 * offered must not be after that time. */
double search_body(void *context, const struct body *body);
double search_offer(struct first_contact *search, const struct body *body, const struct contact *contact);
/* For a search of duration 1 that has found something. */
void search_describe(const struct first_contact *search, salvo_hit *hit);
/* Stands for the search of the static set if it finds a contact. The look ahead ended at `clear_time`. */
bool search_foreseen(struct first_contact *search, struct foreseen foreseen, double clear_time);
salvo_hit hit_from_contact(const struct world *world, const struct body *body, const struct contact *contact);
/* About how many of a shape's triangles a probe of this radius looks at. */
double triangles_under(const salvo_shape *shape, double radius);

#endif
