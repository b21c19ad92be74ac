/* rays: 10,000 a tick in a level with 64 characters, singly and many at once, beside Embree. */
#include "embree.h"
#include "ray_plan.h"
#include "report.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define WARM_UP_TICKS 16
/* Embree works in floats, so a ray that grazes something may go either way. */
#define MOST_THAT_DIFFER 0.002

/* What a game reads of a ray. A miss is all zeros. */
struct answer {
    float distance;
    bool is_hit, is_character;
};

struct salvo_rays {
    struct ray_world scene;
    salvo_sweep_def *defs;
    const salvo_hit **hits;
    struct answer *answers;
};

static struct answer answer_of(const salvo_hit *hit) {
    return hit ? (struct answer){(float)(hit->fraction * RAY_LENGTH), true, hit->is_target}
               : (struct answer){0};
}

static struct tick cast_many(void *state) {
    struct salvo_rays *rays = state;
    struct tick tick = {.items = rays->scene.plan->ray_count};
    ray_world_step(&rays->scene);
    require_ok(rays->scene.engine,
               salvo_world_sweep_many(rays->scene.world, rays->defs, tick.items, rays->hits));
    for (size_t index = 0; index < tick.items; index++) {
        rays->answers[index] = answer_of(rays->hits[index]);
        tick.hits += rays->answers[index].is_hit;
    }
    return tick;
}

static struct tick cast_singly(void *state) {
    struct salvo_rays *rays = state;
    struct tick tick = {.items = rays->scene.plan->ray_count};
    ray_world_step(&rays->scene);
    for (size_t index = 0; index < tick.items; index++) {
        const salvo_hit *hit;
        require_ok(rays->scene.engine, salvo_world_sweep(rays->scene.world, &rays->defs[index], &hit));
        rays->answers[index] = answer_of(hit);
        tick.hits += hit != NULL;
    }
    return tick;
}

static void destroy_salvo_rays(void *state) {
    struct salvo_rays *rays = state;
    salvo_engine_destroy(rays->scene.engine);
    free(rays->defs);
    free((void *)rays->hits);
    free(rays->answers);
    free(rays);
}

struct method many_rays_method(const struct ray_plan *plan, size_t ticks_per_round) {
    struct salvo_rays *rays = allocate(1, sizeof *rays);
    *rays = (struct salvo_rays){ray_world_create(plan, start_engine("")),
                                allocate(plan->ray_count, sizeof *rays->defs),
                                (const salvo_hit **)allocate(plan->ray_count, sizeof *rays->hits),
                                allocate(plan->ray_count, sizeof *rays->answers)};
    for (size_t index = 0; index < plan->ray_count; index++) {
        const float *origin = plan->rays[index].origin, *direction = plan->rays[index].direction;
        salvo_sweep_def *def = &rays->defs[index];
        *def = salvo_sweep_def_default();
        def->origin = (salvo_vec3){origin[0], origin[1], origin[2]};
        def->translation =
            (salvo_vec3){RAY_LENGTH * direction[0], RAY_LENGTH * direction[1], RAY_LENGTH * direction[2]};
    }
    while (rays->scene.tick < WARM_UP_TICKS)
        ray_world_step(&rays->scene);
    return (struct method){"Salvo, many at once", rays, cast_many, destroy_salvo_rays,
                           .ticks_per_round = ticks_per_round};
}

struct embree_rays {
    const struct ray_plan *plan;
    RTCDevice device;
    RTCScene scene;
    RTCGeometry capsules;
    unsigned capsules_id;
    size_t tick;
    struct answer *answers;
};

static void place_capsules(const struct embree_rays *rays) {
    float(*ends)[2][4] = rtcGetGeometryBufferData(rays->capsules, RTC_BUFFER_TYPE_VERTEX, 0);
    for (size_t index = 0; index < PACER_COUNT; index++) {
        float middle[3];
        pacer_position(rays->plan, index, rays->tick, middle);
        for (int end = 0; end < 2; end++) {
            ends[index][end][0] = middle[0];
            ends[index][end][1] = middle[1] + (end ? PACER_HALF_LENGTH : -PACER_HALF_LENGTH);
            ends[index][end][2] = middle[2];
            ends[index][end][3] = PACER_RADIUS;
        }
    }
    rtcUpdateGeometryBuffer(rays->capsules, RTC_BUFFER_TYPE_VERTEX, 0);
    rtcCommitGeometry(rays->capsules);
    rtcCommitScene(rays->scene);
}

static struct tick cast_with_embree(void *state) {
    struct embree_rays *rays = state;
    struct tick tick = {.items = rays->plan->ray_count};
    rays->tick++;
    place_capsules(rays);
    for (size_t index = 0; index < tick.items; index++) {
        const struct ray *ray = &rays->plan->rays[index];
        struct RTCRayHit cast;
        bool is_hit = embree_cast(rays->scene, ray->origin, ray->direction, RAY_LENGTH, &cast);
        rays->answers[index] =
            is_hit ? (struct answer){cast.ray.tfar, true, cast.hit.geomID == rays->capsules_id}
                   : (struct answer){0};
        tick.hits += is_hit;
    }
    return tick;
}

static void destroy_embree_rays(void *state) {
    struct embree_rays *rays = state;
    rtcReleaseGeometry(rays->capsules);
    rtcReleaseScene(rays->scene);
    rtcReleaseDevice(rays->device);
    free(rays->answers);
    free(rays);
}

static struct method embree_method(const struct ray_plan *plan, size_t ticks_per_round) {
    struct embree_rays *rays = allocate(1, sizeof *rays);
    *rays = (struct embree_rays){plan, embree_open(), .tick = WARM_UP_TICKS,
                                 .answers = allocate(plan->ray_count, sizeof *rays->answers)};
    rays->scene = rtcNewScene(rays->device);
    /* These two make Embree keep a tree for each geometry, and rebuild only the capsules'. */
    rtcSetSceneFlags(rays->scene, RTC_SCENE_FLAG_DYNAMIC);
    rtcSetSceneBuildQuality(rays->scene, RTC_BUILD_QUALITY_LOW);
    embree_add_mesh(rays->device, rays->scene, &plan->level.mesh);
    rays->capsules = rtcNewGeometry(rays->device, RTC_GEOMETRY_TYPE_ROUND_LINEAR_CURVE);
    rtcSetNewGeometryBuffer(rays->capsules, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT4, 4 * sizeof(float),
                            (size_t)2 * PACER_COUNT);
    uint32_t *starts = rtcSetNewGeometryBuffer(rays->capsules, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT,
                                               sizeof *starts, PACER_COUNT);
    for (uint32_t index = 0; index < PACER_COUNT; index++)
        starts[index] = 2 * index;
    rays->capsules_id = rtcAttachGeometry(rays->scene, rays->capsules);
    place_capsules(rays);
    return (struct method){"Embree, single rays", rays, cast_with_embree, destroy_embree_rays,
                           .ticks_per_round = ticks_per_round};
}

static size_t count_differences(const struct answer *ours, const struct answer *theirs, size_t count,
                                float tolerance) {
    size_t differences = 0;
    for (size_t index = 0; index < count; index++)
        differences += ours[index].is_hit != theirs[index].is_hit ||
                       ours[index].is_character != theirs[index].is_character ||
                       fabsf(ours[index].distance - theirs[index].distance) > tolerance;
    return differences;
}

void bench_rays(const struct settings *settings, struct report *report) {
    enum {
        MANY,
        SINGLY,
        EMBREE,
        METHOD_COUNT
    };
    struct ray_plan plan = ray_plan_create(settings);
    printf("\nrays: %zu a tick among %zu triangles and %d capsules\n", plan.ray_count,
           plan.level.mesh.triangle_count, PACER_COUNT);
    size_t ticks = settings->quick ? 2 : 12, count = settings->salvo_only ? EMBREE : METHOD_COUNT;
    struct method methods[METHOD_COUNT] = {many_rays_method(&plan, ticks), many_rays_method(&plan, ticks)};
    methods[SINGLY].name = "Salvo, singly";
    methods[SINGLY].tick = cast_singly;
    if (count > EMBREE) methods[EMBREE] = embree_method(&plan, ticks);
    measure(methods, count, settings->rounds);
    methods_print(methods, count, "ray");

    const struct salvo_rays *many = methods[MANY].state, *singly = methods[SINGLY].state;
    report->invalid |= count_differences(many->answers, singly->answers, plan.ray_count, 0) > 0;
    if (count > EMBREE) {
        const struct embree_rays *embree = methods[EMBREE].state;
        size_t differences = count_differences(many->answers, embree->answers, plan.ray_count, 0.01f);
        printf("  In the last tick, %zu of Embree's answers differ.\n", differences);
        report->invalid |= (double)differences > MOST_THAT_DIFFER * (double)plan.ray_count;
        report_add(report, cost_ratio(&methods[MANY], &methods[EMBREE]), AT_MOST, 1, "x",
                   "rays: many at once, against Embree's single rays");
    }
    report_add(report, methods[MANY].p99_tick / methods[MANY].median_tick, AT_MOST, 2, "x",
               "rays: 99th-percentile tick against the median");
    methods_destroy(methods, count);
    ray_plan_free(&plan);
}
