/* The time to build a mesh of a million triangles and the memory that it keeps, beside Embree's default. */
#include "bench.h"
#include "embree.h"
#include "ledger.h"
#include "measure.h"
#include "report.h"

#include <stdio.h>

struct builder {
    struct mesh mesh;
    salvo_engine *engine;
    RTCDevice device;
};

/* Copies of arena's ground, in rows of five. */
static struct mesh tile_ground(size_t copies) {
    struct scene arena = scene_arena(1, 0);
    const struct mesh *tile = &arena.mesh;
    struct mesh mesh = mesh_with_room(copies * tile->vertex_count, copies * tile->triangle_count);
    float side = tile->vertices[3 * (tile->vertex_count - 1)];
    for (size_t copy = 0; copy < copies; copy++) {
        size_t column = copy % 5, row = copy / 5;
        const float shift[3] = {side * (float)column, 0, side * (float)row};
        for (size_t i = 0; i < 3 * tile->vertex_count; i++)
            mesh.vertices[3 * mesh.vertex_count + i] = tile->vertices[i] + shift[i % 3];
        for (size_t i = 0; i < 3 * tile->triangle_count; i++)
            mesh.indices[3 * mesh.triangle_count + i] = tile->indices[i] + (uint32_t)mesh.vertex_count;
        mesh.vertex_count += tile->vertex_count;
        mesh.triangle_count += tile->triangle_count;
    }
    scene_free(&arena);
    return mesh;
}

static struct tick build_with_salvo(void *state) {
    const struct builder *builder = state;
    const struct mesh *mesh = &builder->mesh;
    salvo_shape *shape = NULL;
    require_ok(builder->engine, salvo_shape_mesh(builder->engine, mesh->vertices, mesh->vertex_count,
                                                 mesh->indices, mesh->triangle_count, &shape));
    salvo_shape_release(shape);
    return (struct tick){.items = mesh->triangle_count};
}

static struct tick build_with_embree(void *state) {
    const struct builder *builder = state;
    RTCScene scene = rtcNewScene(builder->device);
    embree_add_mesh(builder->device, scene, &builder->mesh);
    rtcCommitScene(scene);
    rtcReleaseScene(scene);
    return (struct tick){.items = builder->mesh.triangle_count};
}

static double megabytes_in_salvo(const struct mesh *mesh) {
    struct ledger ledger = {0};
    salvo_engine_def def = salvo_engine_def_default();
    def.allocator = (salvo_allocator){resize_and_count, &ledger};
    salvo_engine *engine = start_engine_from(def, "");
    size_t before = ledger.bytes;
    salvo_shape *shape = NULL;
    require_ok(engine, salvo_shape_mesh(engine, mesh->vertices, mesh->vertex_count, mesh->indices,
                                        mesh->triangle_count, &shape));
    size_t kept = ledger.bytes - before;
    salvo_shape_release(shape);
    salvo_engine_destroy(engine);
    return (double)kept / 1e6;
}

static bool count_for_embree(void *context, ssize_t change, bool is_done) {
    (void)is_done;
    *(ssize_t *)context += change;
    return true;
}

static double megabytes_in_embree(const struct mesh *mesh) {
    ssize_t bytes = 0;
    RTCDevice device = embree_open();
    rtcSetDeviceMemoryMonitorFunction(device, count_for_embree, &bytes);
    RTCScene scene = rtcNewScene(device);
    embree_add_mesh(device, scene, mesh);
    rtcCommitScene(scene);
    ssize_t kept = bytes;
    rtcReleaseScene(scene);
    rtcReleaseDevice(device);
    return (double)kept / 1e6;
}

void bench_mesh_build(const struct settings *settings, struct report *report) {
    struct builder builder = {tile_ground(settings->quick ? 1 : 10), start_engine(""), embree_open()};
    printf("\nmesh: %zu triangles, copied, built and freed\n", builder.mesh.triangle_count);
    struct method methods[] = {
        {.name = "Salvo", .state = &builder, .tick = build_with_salvo, .ticks_per_round = 1},
        {.name = "Embree", .state = &builder, .tick = build_with_embree, .ticks_per_round = 1}};
    size_t count = settings->salvo_only ? 1 : 2;
    measure(methods, count, settings->rounds);
    methods_print(methods, count, "triangle");
    if (!settings->salvo_only)
        report_add(report, cost_ratio(&methods[0], &methods[1]), AT_MOST, 2, "x",
                   "mesh: build time against Embree's");
    double kept = megabytes_in_salvo(&builder.mesh);
    printf("  Salvo keeps %.1f MB.\n", kept);
    if (!settings->salvo_only) printf("  Embree keeps %.1f MB.\n", megabytes_in_embree(&builder.mesh));
    report_add(report, kept * 1e6 / (double)builder.mesh.triangle_count, AT_MOST, 45, " MB",
               "mesh: memory kept for a million triangles");
    methods_destroy(methods, count);
    rtcReleaseDevice(builder.device);
    salvo_engine_destroy(builder.engine);
    mesh_free(&builder.mesh);
}
