/* The trees of one set. Bodies that come or jump get a new tree, and small trees merge into larger ones, so a
 * change costs about its own size and a walk meets few trees. */
#ifndef SALVO_SIM_SPACE_BODY_TREES_H
#define SALVO_SIM_SPACE_BODY_TREES_H

#include "sim/store/world_data.h"

enum {
    WEAR_BEFORE_REBUILD = 64
};

/* Takes the body out of the members, if it is among them. In a tree, it leaves a gap. */
void body_trees_vacate(struct world *world, enum set_name name, struct body *body);
/* Makes trees for the members that have none, and refits the earlier trees if their boxes have changed. If
 * memory runs out, those that are left without a tree become pending. */
void body_trees_build(struct world *world, enum set_name name);
/* Closes every gap, which leaves no member in a tree. */
void body_trees_drop(struct world *world, enum set_name name);
void body_set_add_pending(struct body_set *set, enum set_name name, struct body *body, uint32_t slot);

#endif
