/* Embree casts rays, singly or in packets. It has no swept sphere. */
#include "bench.h"
#include "caster.h"
#include "embree.h"

#include <stdlib.h>
#include <string.h>

#define PACKET 8

#if RTC_VERSION_MAJOR >= 4
#define INTERSECT_PACKET(embree, valid, rays) rtcIntersect8(valid, (embree)->scene, rays, NULL)
#else
#define INTERSECT_PACKET(embree, valid, rays) rtcIntersect8(valid, (embree)->scene, &(embree)->context, rays)
#endif

struct embree {
    RTCDevice device;
    RTCScene scene;
    RTCGeometry spheres;
    size_t sphere_count;
#if RTC_VERSION_MAJOR < 4
    struct RTCIntersectContext context;
#endif
};

static void on_error(void *context, enum RTCError code, const char *message) {
    (void)context;
    fail("Embree error %d: %s", (int)code, message);
}

RTCDevice embree_open(void) {
    RTCDevice device = rtcNewDevice("threads=1");
    if (!device) fail("Embree did not start");
    rtcSetDeviceErrorFunction(device, on_error, NULL);
    return device;
}

void embree_add_mesh(RTCDevice device, RTCScene scene, const struct mesh *mesh) {
    const size_t vertex_size = 3 * sizeof(float), triangle_size = 3 * sizeof(uint32_t);
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    memcpy(rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, vertex_size,
                                   mesh->vertex_count),
           mesh->vertices, mesh->vertex_count * vertex_size);
    memcpy(rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, triangle_size,
                                   mesh->triangle_count),
           mesh->indices, mesh->triangle_count * triangle_size);
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(scene, geometry);
    rtcReleaseGeometry(geometry);
}

/* As one mesh, so that one tree holds it all. */
static void add_statics(struct embree *embree, const struct scene *scene) {
    const struct mesh *ground = &scene->mesh;
    struct mesh all = mesh_with_room(ground->vertex_count + 8 * scene->box_count,
                                     ground->triangle_count + 12 * scene->box_count);
    all.vertex_count = ground->vertex_count;
    all.triangle_count = ground->triangle_count;
    memcpy(all.vertices, ground->vertices, 3 * sizeof(float) * ground->vertex_count);
    memcpy(all.indices, ground->indices, 3 * sizeof(uint32_t) * ground->triangle_count);
    for (size_t index = 0; index < scene->box_count; index++)
        mesh_add_box(&all, &scene->boxes[index]);
    embree_add_mesh(embree->device, embree->scene, &all);
    mesh_free(&all);
}

static void move_targets(void *state, const struct target *targets) {
    struct embree *embree = state;
    if (!embree->spheres) return;
    float *point = rtcGetGeometryBufferData(embree->spheres, RTC_BUFFER_TYPE_VERTEX, 0);
    for (size_t index = 0; index < embree->sphere_count; index++, point += 4) {
        memcpy(point, targets[index].position, sizeof targets[index].position);
        point[3] = targets[index].radius;
    }
    rtcUpdateGeometryBuffer(embree->spheres, RTC_BUFFER_TYPE_VERTEX, 0);
    rtcCommitGeometry(embree->spheres);
    rtcCommitScene(embree->scene);
}

static void cast_singly(void *state, struct cast *casts, size_t count) {
    struct embree *embree = state;
    for (struct cast *cast = casts; cast < casts + count; cast++) {
        struct RTCRayHit ray;
        cast->hit = embree_cast(embree->scene, cast->origin, cast->translation, 1, &ray);
        if (!cast->hit) continue;
        cast->fraction = ray.ray.tfar;
        cast->normal[0] = ray.hit.Ng_x;
        cast->normal[1] = ray.hit.Ng_y;
        cast->normal[2] = ray.hit.Ng_z;
    }
}

static void cast_packet(struct embree *embree, struct cast *casts) {
    _Alignas(32) const int valid[PACKET] = {-1, -1, -1, -1, -1, -1, -1, -1};
    struct RTCRayHit8 rays;
    memset(&rays.ray, 0, sizeof rays.ray);
    for (int lane = 0; lane < PACKET; lane++) {
        rays.ray.org_x[lane] = casts[lane].origin[0];
        rays.ray.org_y[lane] = casts[lane].origin[1];
        rays.ray.org_z[lane] = casts[lane].origin[2];
        rays.ray.dir_x[lane] = casts[lane].translation[0];
        rays.ray.dir_y[lane] = casts[lane].translation[1];
        rays.ray.dir_z[lane] = casts[lane].translation[2];
        rays.ray.tfar[lane] = 1;
        rays.ray.mask[lane] = ~0u;
        rays.hit.geomID[lane] = RTC_INVALID_GEOMETRY_ID;
    }
    INTERSECT_PACKET(embree, valid, &rays);
    for (int lane = 0; lane < PACKET; lane++) {
        casts[lane].hit = rays.hit.geomID[lane] != RTC_INVALID_GEOMETRY_ID;
        if (!casts[lane].hit) continue;
        casts[lane].fraction = rays.ray.tfar[lane];
        casts[lane].normal[0] = rays.hit.Ng_x[lane];
        casts[lane].normal[1] = rays.hit.Ng_y[lane];
        casts[lane].normal[2] = rays.hit.Ng_z[lane];
    }
}

static void cast_in_packets(void *state, struct cast *casts, size_t count) {
    for (; count >= PACKET; count -= PACKET, casts += PACKET)
        cast_packet(state, casts);
    cast_singly(state, casts, count);
}

static void destroy(void *state) {
    struct embree *embree = state;
    if (embree->spheres) rtcReleaseGeometry(embree->spheres);
    rtcReleaseScene(embree->scene);
    rtcReleaseDevice(embree->device);
    free(embree);
}

static void add_spheres(struct embree *embree, const struct scene *scene) {
    /* These two make Embree keep a tree for each geometry, and rebuild only the spheres'. */
    rtcSetSceneFlags(embree->scene, RTC_SCENE_FLAG_DYNAMIC);
    rtcSetSceneBuildQuality(embree->scene, RTC_BUILD_QUALITY_LOW);
    embree->sphere_count = scene->target_count;
    embree->spheres = rtcNewGeometry(embree->device, RTC_GEOMETRY_TYPE_SPHERE_POINT);
    rtcSetNewGeometryBuffer(embree->spheres, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT4, 4 * sizeof(float),
                            scene->target_count);
    rtcAttachGeometry(embree->scene, embree->spheres);
    move_targets(embree, scene->targets);
}

struct caster embree_caster(const struct scene *scene, bool packets) {
    struct embree *embree = allocate(1, sizeof *embree);
    embree->device = embree_open();
    embree->scene = rtcNewScene(embree->device);
#if RTC_VERSION_MAJOR < 4
    rtcInitIntersectContext(&embree->context);
#endif
    rtcSetSceneBuildQuality(embree->scene, RTC_BUILD_QUALITY_HIGH);
    add_statics(embree, scene);
    if (scene->target_count) add_spheres(embree, scene);
    rtcCommitScene(embree->scene);
    return (struct caster){.name = packets ? "Embree, packets" : "Embree, single rays",
                           .state = embree,
                           .move_targets = move_targets,
                           .cast_all = packets ? cast_in_packets : cast_singly,
                           .destroy = destroy};
}
