/* Keeping the trees true as bodies come, go and move, at a cost that follows the changes. */
#ifndef SALVO_SIM_SPACE_BODY_INDEX_H
#define SALVO_SIM_SPACE_BODY_INDEX_H

#include "sim/store/world_data.h"

/* What a body's box has to spare. Sweeps against turning bodies are this exact, at worst. */
#define BOX_MARGIN 1e-3F

/* The moving bodies that have stood still for long enough to be static. */
struct still_ones {
    size_t count;
    double longest;
};

/* For a body that is new or has jumped. */
void sets_insert(struct world *world, struct body *body);
/* For a body whose motion changed without a jump. */
void sets_note_motion(struct world *world, struct body *body);
/* The same for one that now goes straight, and does not turn. */
void sets_note_velocity(struct world *world, struct body *body);
/* For one whose parts begin or end a swing. */
void sets_note_reach(struct world *world, struct body *body);
/* For a target that has changed sides, or has died. */
void sets_note_team(struct world *world, struct body *body);
void sets_remove(struct world *world, struct body *body);
/* Makes a set fit to walk. After it, walks write nothing and may run on several threads. */
void sets_prepare(struct world *world, enum set_name name);
/* Its two halves. The first renews the boxes, and leaves nothing pending unless memory runs out. */
void sets_measure(struct world *world, enum set_name name);
void sets_renew_trees(struct world *world, enum set_name name);
/* Prepares SET_MOVING, but leaves its trees to grid_walk.h unless a search for zones will need them. */
void sets_prepare_for_flights(struct world *world);

/* For each active body that stands still, at the start of a step. */
void sets_note_still(struct world *world, struct body *body, struct still_ones *still);
/* Moves them from the moving set to the static one, when that is worth its cost. */
void sets_settle(struct world *world, struct still_ones still);
/* Holds its shape, or for SET_TARGETS its centre, between two times of one step. */
struct box body_box(const struct body *body, enum set_name name, double from, double until);
void sets_free(const salvo_allocator *allocator, struct body_index *index);

#endif
