/* The events that a host reads after a step. */
#ifndef SALVO_SIM_STORE_HOST_EVENTS_H
#define SALVO_SIM_STORE_HOST_EVENTS_H

#include "salvo.h"

struct world;
struct projectile;

/* Both give a blank event at the present time to fill in, or NULL if it is not kept. The second has its key,
 * which is the same for two of one type with one cause. */
salvo_event *events_add(struct world *world, salvo_event_type type);
salvo_event *events_add_about(struct world *world, salvo_event_type type, const struct projectile *p);
/* The key of an event that is filled in. `detail` is whatever else tells it from others, or 0. */
uint64_t events_take_key(struct world *world, const salvo_event *event, uint64_t detail);
/* Gives one to each event that lacks it, from this index of those raised. */
void events_give_keys(struct world *world, size_t first);

/* Stamps the event with the time, and a key if it has none. Its texts must last until the step after next:
 * see catalog_keep_text. False if it was not kept, as during a prediction or when its type is not wanted. */
bool world_emit(struct world *world, const salvo_event *event);
void events_end_step(struct world *world);
salvo_events world_events(const struct world *world);
/* A bit for each salvo_event_type to keep. */
void world_want_events(struct world *world, uint64_t types);

#endif
