#include "sim/aiming/ghost.h"

struct recording {
    struct world *world;
    const struct prediction_def *def;
    struct prediction *result;
    double start;
    bool failed;
};

static bool record(void *context, const struct sighting *sighting) {
    struct recording *recording = context;
    struct prediction *result = recording->result;
    point_list *points = &result->points;
    result->time = sighting->time - recording->start;
    if (points->count == 0 || !vec_equal(points->items[points->count - 1], sighting->position))
        recording->failed |= !array_push(recording->world->allocator, points, sighting->position);
    if (sighting->hit && !result->has_hit) {
        result->has_hit = true;
        result->hit = *sighting->hit;
        result->hit_time = sighting->time;
    }
    return !recording->failed && (recording->def->through_hits || !result->has_hit);
}

salvo_status world_predict(struct world *world, const struct prediction_def *def, struct prediction *result) {
    *result = (struct prediction){.has_hit = false};
    struct recording recording = {world, def, result, world_time(world), false};
    salvo_status status =
        ghost_fly(world, &(struct ghost_flight){.def = def, .observe = record, .context = &recording});
    if (recording.failed) status = error_out_of_memory(error_of(world));
    if (status != SALVO_OK) array_free(world->allocator, &result->points);
    return status;
}
