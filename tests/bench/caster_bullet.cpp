// Bullet sweeps a sphere with convexSweepTest.
#include <btBulletCollisionCommon.h>
#include <memory>
#include <vector>

#include "caster.h"

namespace {

btVector3 vector_of(const float point[3]) {
    return {point[0], point[1], point[2]};
}

btTransform placed_at(const btVector3 &position) {
    return btTransform(btMatrix3x3::getIdentity(), position);
}

class BulletWorld {
  public:
    explicit BulletWorld(const scene &source)
        : triangles(static_cast<int>(source.mesh.triangle_count),
                    reinterpret_cast<int *>(source.mesh.indices), 3 * sizeof(uint32_t),
                    static_cast<int>(source.mesh.vertex_count), source.mesh.vertices, 3 * sizeof(float)) {
        add(new btBvhTriangleMeshShape(&triangles, true), btVector3(0, 0, 0));
        for (size_t index = 0; index < source.box_count; index++) {
            btVector3 low = vector_of(source.boxes[index].low), high = vector_of(source.boxes[index].high);
            add(new btBoxShape((high - low) / 2), (high + low) / 2);
        }
        for (size_t index = 0; index < source.target_count; index++) {
            const target &sphere = source.targets[index];
            spheres.push_back(add(new btSphereShape(sphere.radius), vector_of(sphere.position)));
        }
        // Only sweeps are wanted, so moving a target need not look for overlapping pairs.
        broadphase.m_deferedcollide = true;
    }

    void move_targets(const target *targets) {
        for (size_t index = 0; index < spheres.size(); index++) {
            spheres[index]->setWorldTransform(placed_at(vector_of(targets[index].position)));
            world.updateSingleAabb(spheres[index]);
        }
        // Not before now, because the first move takes the targets from where the scene began.
        if (!optimised) broadphase.optimize();
        optimised = true;
    }

    void sweep(cast &segment) const {
        btVector3 from = vector_of(segment.origin), to = from + vector_of(segment.translation);
        btCollisionWorld::ClosestConvexResultCallback result(from, to);
        world.convexSweepTest(&projectile, placed_at(from), placed_at(to), result);
        segment.hit = result.hasHit();
        if (!segment.hit) return;
        segment.fraction = result.m_closestHitFraction;
        for (int axis = 0; axis < 3; axis++)
            segment.normal[axis] = result.m_hitNormalWorld[axis];
    }

  private:
    btCollisionObject *add(btCollisionShape *shape, const btVector3 &position) {
        shapes.emplace_back(shape);
        btCollisionObject *object = objects.emplace_back(new btCollisionObject).get();
        object->setCollisionShape(shape);
        object->setWorldTransform(placed_at(position));
        world.addCollisionObject(object);
        return object;
    }

    // The world comes last, so that it is destroyed before what it points to.
    btTriangleIndexVertexArray triangles;
    btSphereShape projectile{PROJECTILE_RADIUS};
    std::vector<std::unique_ptr<btCollisionShape>> shapes;
    std::vector<std::unique_ptr<btCollisionObject>> objects;
    std::vector<btCollisionObject *> spheres;
    bool optimised = false;
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    btDbvtBroadphase broadphase;
    btCollisionWorld world{&dispatcher, &broadphase, &configuration};
};

} // namespace

caster bullet_caster(const scene *source) {
    return {
        "Bullet",
        new BulletWorld(*source),
        [](void *state, const target *targets) { static_cast<BulletWorld *>(state)->move_targets(targets); },
        [](void *state, cast *casts, size_t count) {
            for (size_t index = 0; index < count; index++)
                static_cast<BulletWorld *>(state)->sweep(casts[index]);
        },
        [](void *state) { delete static_cast<BulletWorld *>(state); },
    };
}
