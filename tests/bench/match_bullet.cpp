#include "match_bullet.h"

#include <btBulletCollisionCommon.h>
#include <memory>
#include <vector>

namespace {

constexpr int GROUND = btBroadphaseProxy::StaticFilter, BONES = btBroadphaseProxy::KinematicFilter;
constexpr btScalar DT = TICK_SECONDS;

using Ray = btCollisionWorld::ClosestRayResultCallback;

btVector3 vector_of(const float point[3]) {
    return {point[0], point[1], point[2]};
}

btTransform transform_of(const bone_pose &pose) {
    const float *turn = pose.rotation;
    return btTransform(btQuaternion(turn[0], turn[1], turn[2], turn[3]), vector_of(pose.position));
}

struct Projectile {
    btVector3 position, velocity;
    size_t weapon, last_tick;
};

class BulletMatch {
  public:
    BulletMatch(const match_plan &given_plan, match_score &given_score)
        : plan(given_plan), score(given_score),
          triangles(static_cast<int>(plan.ground.triangle_count),
                    reinterpret_cast<int *>(plan.ground.indices), 3 * sizeof(uint32_t),
                    static_cast<int>(plan.ground.vertex_count), plan.ground.vertices, 3 * sizeof(float)) {
        // Only rays are wanted, so moving a bone need not look for overlapping pairs.
        broadphase.m_deferedcollide = true;
        ground.setCollisionShape(&ground_shape);
        world.addCollisionObject(&ground, GROUND);
        for (const bone &capsule : plan.bones)
            shapes.push_back(std::make_unique<btCapsuleShape>(capsule.radius, capsule.length));
        for (int index = 0; index < BONE_COUNT; index++) {
            bones[index].setCollisionShape(shapes[index % BONES_EACH].get());
            bones[index].setCollisionFlags(btCollisionObject::CF_KINEMATIC_OBJECT);
            bones[index].setWorldTransform(transform_of(match_poses(&plan, 0)[index]));
            bones[index].setUserIndex(index);
            world.addCollisionObject(&bones[index], BONES);
        }
        broadphase.optimize();
    }

    tick step() {
        tick result = {1, 0, 0};
        for (size_t weapon = 0; weapon < WEAPON_COUNT; weapon++)
            if (now % arms_of(weapon)->reload_ticks == first_shot_tick(weapon)) fire(weapon, result);
        const bone_pose *poses = match_poses(&plan, now + 1);
        for (size_t index = 0; index < BONE_COUNT; index++) {
            bones[index].setWorldTransform(transform_of(poses[index]));
            world.updateSingleAabb(&bones[index]);
        }
        for (size_t index = projectiles.size(); index-- > 0;) {
            if (fly(projectiles[index], result)) continue;
            projectiles[index] = projectiles.back();
            projectiles.pop_back();
        }
        now++;
        return result;
    }

  private:
    Ray cast(const btVector3 &from, const btVector3 &to, int mask = GROUND | BONES) const {
        Ray ray(from, to);
        ray.m_collisionFilterMask = mask;
        world.rayTest(from, to, ray);
        return ray;
    }

    // One ray finds what is under the crosshair, and one whether the muzzle pokes through something.
    void fire(size_t weapon, tick &result) {
        eye view = match_eye(&plan, weapon, now);
        btVector3 origin = vector_of(view.position), forward = vector_of(view.direction).normalized();
        btVector3 right = forward.cross({0, 1, 0}).normalized(), far = origin + forward * AIM_DISTANCE;
        btVector3 muzzle =
            origin + right * MUZZLE_RIGHT + right.cross(forward) * MUZZLE_UP + forward * MUZZLE_FORWARD;
        Ray aim = cast(origin, far), barrel = cast(origin, muzzle);
        score.shots++;
        if (barrel.hasHit()) return land(weapon, barrel, result);
        btVector3 direction = ((aim.hasHit() ? aim.m_hitPointWorld : far) - muzzle).normalized();
        const arms *kind = arms_of(weapon);
        projectiles.push_back(
            {muzzle, direction * btScalar(kind->speed), weapon, now + kind->life_ticks - 1});
    }

    // Gives whether it flies on. Most are far from the level, and a game would not cast for those.
    bool fly(Projectile &projectile, tick &result) {
        btVector3 pull(0, btScalar(-arms_of(projectile.weapon)->gravity) * DT, 0);
        btVector3 from = projectile.position, to = from + (projectile.velocity + pull / 2) * DT;
        btVector3 low = from, high = from;
        low.setMin(to);
        high.setMax(to);
        if (TestAabbAgainstAabb2(low, high, vector_of(plan.bounds.low), vector_of(plan.bounds.high))) {
            Ray ray = cast(from, to);
            if (ray.hasHit()) {
                land(projectile.weapon, ray, result);
                return false;
            }
        }
        projectile.position = to;
        projectile.velocity += pull;
        result.expiries += now == projectile.last_tick;
        return now < projectile.last_tick;
    }

    void land(size_t weapon, const Ray &ray, tick &result) {
        const btCollisionObject *struck = ray.m_collisionObject;
        const arms *kind = arms_of(weapon);
        result.hits++;
        if (struck == &ground) {
            score.ground_hits++;
        } else {
            score.bone_hits++;
            score.own_bone_hits += size_t(struck->getUserIndex() / BONES_EACH) == character_of(weapon);
            harm[struck->getUserIndex() / BONES_EACH] += kind->damage;
        }
        if (kind->blast_radius > 0) explode(ray.m_hitPointWorld + ray.m_hitNormalWorld * 0.001f, *kind);
    }

    void explode(const btVector3 &center, const arms &kind) {
        btScalar radius = btScalar(kind.blast_radius);
        const figure *figures = match_figures(&plan, now + 1);
        for (size_t victim = 0; victim < CHARACTER_COUNT; victim++) {
            btVector3 middle = vector_of(figures[victim].root.position) + btVector3(0, CENTER_HEIGHT, 0);
            btScalar distance = middle.distance(center);
            if (distance >= radius || cast(center, middle, GROUND).hasHit()) continue;
            harm[victim] += kind.damage * (1 - distance / radius);
            score.blast_victims++;
        }
    }

    const match_plan &plan;
    match_score &score;
    size_t now = 0;
    std::vector<Projectile> projectiles;
    double harm[CHARACTER_COUNT] = {};
    // The world comes last, so that it is destroyed before what it points to.
    btTriangleIndexVertexArray triangles;
    btBvhTriangleMeshShape ground_shape{&triangles, true};
    std::vector<std::unique_ptr<btCapsuleShape>> shapes;
    btCollisionObject ground, bones[BONE_COUNT];
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    btDbvtBroadphase broadphase;
    btCollisionWorld world{&dispatcher, &broadphase, &configuration};
};

} // namespace

method bullet_match_method(const match_plan *plan, match_score *score, size_t ticks_per_round) {
    method result = {};
    result.name = "Bullet";
    result.state = new BulletMatch(*plan, *score);
    result.tick = [](void *state) { return static_cast<BulletMatch *>(state)->step(); };
    result.destroy = [](void *state) { delete static_cast<BulletMatch *>(state); };
    result.ticks_per_round = ticks_per_round;
    return result;
}
