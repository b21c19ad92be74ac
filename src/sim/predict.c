#include "sim/predict.h"

#include "sim/store/world_data.h"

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
        recording->failed |= !array_push(recording->world->env.allocator, points, sighting->position);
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
        prediction_fly(world, def, &(struct observer){.observe = record, .context = &recording});
    if (recording.failed) status = error_out_of_memory(error_of(world));
    if (status != SALVO_OK) array_free(world->env.allocator, &result->points);
    return status;
}

bool world_is_predicting(const struct world *world) {
    return is_predicting(world);
}

bool projectile_is_ghost(salvo_id projectile) {
    return id_kind(projectile) == ID_PROJECTILE && id_slot(projectile) == GHOST_SLOT;
}
