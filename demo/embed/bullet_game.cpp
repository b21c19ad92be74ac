// A game whose world is in Bullet. Salvo has no colliders here: it asks Bullet, and sends impulses back.
#include <btBulletDynamicsCommon.h>
#include <salvo.h>

#include <cstdio>
#include <cstdlib>
#include <deque>

namespace {

btVector3 to_bullet(salvo_vec3 v) {
    return {btScalar(v.x), btScalar(v.y), btScalar(v.z)};
}

salvo_vec3 to_salvo(const btVector3 &v) {
    return {v.x(), v.y(), v.z()};
}

btVector3 inertia_of(const btBoxShape &shape, btScalar mass) {
    btVector3 inertia(0, 0, 0);
    shape.calculateLocalInertia(mass, inertia);
    return inertia;
}

struct Thing {
    const char *name;
    btBoxShape shape;
    btRigidBody body;
    salvo_id target = 0; // Those that can be sought and hurt have a target without a shape in Salvo.

    Thing(const char *label, const btVector3 &half_size, btScalar mass)
        : name(label), shape(half_size), body(mass, nullptr, &shape, inertia_of(shape, mass)) {
    }
};

struct Game {
    std::deque<Thing> things; // A thing's user id is its place here, from 1.
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    btDbvtBroadphase broadphase;
    btSequentialImpulseConstraintSolver solver;
    btDiscreteDynamicsWorld physics{&dispatcher, &broadphase, &solver, &configuration};
    salvo_engine *engine = nullptr;
    salvo_world *world = nullptr;

    void check(salvo_status status) const {
        if (status == SALVO_OK) return;
        std::fprintf(stderr, "%s\n", engine ? salvo_engine_error(engine) : salvo_status_text(status));
        std::exit(EXIT_FAILURE);
    }

    void add(const char *name, const btVector3 &position, const btVector3 &half_size, btScalar mass) {
        Thing &thing = things.emplace_back(name, half_size, mass);
        thing.body.setCenterOfMassTransform(btTransform(btQuaternion::getIdentity(), position));
        thing.body.setUserIndex(int(things.size()));
        physics.addRigidBody(&thing.body);
        if (mass == 0) return;
        salvo_body_def def = salvo_body_def_default();
        def.position = to_salvo(position);
        def.user_id = things.size();
        check(salvo_target_add(world, &def, &thing.target));
    }
};

struct Cast : btCollisionWorld::ClosestConvexResultCallback {
    uint64_t ignored;

    Cast(const btVector3 &from, const btVector3 &to, uint64_t user_id)
        : ClosestConvexResultCallback(from, to), ignored(user_id) {
    }

    bool needsCollision(btBroadphaseProxy *proxy) const override {
        return uint64_t(static_cast<btCollisionObject *>(proxy->m_clientObject)->getUserIndex()) != ignored;
    }
};

bool sweep(void *context, const salvo_host_sweep *query, salvo_host_hit *hit) {
    Game &game = *static_cast<Game *>(context);
    btVector3 from = to_bullet(query->origin), to = from + to_bullet(query->translation);
    btSphereShape sphere{btScalar(query->radius)};
    Cast cast(from, to, query->ignore_user_id);
    game.physics.convexSweepTest(&sphere, btTransform(btQuaternion::getIdentity(), from),
                                 btTransform(btQuaternion::getIdentity(), to), cast);
    if (!cast.hasHit()) return false;
    hit->user_id = uint64_t(cast.m_hitCollisionObject->getUserIndex());
    const Thing &thing = game.things[hit->user_id - 1];
    hit->fraction = cast.m_closestHitFraction;
    hit->point = to_salvo(cast.m_hitPointWorld);
    hit->normal = to_salvo(cast.m_hitNormalWorld);
    hit->material = thing.name;
    hit->target = thing.target;
    return true;
}

struct Nearby : btBroadphaseAabbCallback {
    const Game &game;
    salvo_id *targets;
    size_t capacity, count = 0;

    Nearby(const Game &of, salvo_id *into, size_t room) : game(of), targets(into), capacity(room) {
    }

    bool process(const btBroadphaseProxy *proxy) override {
        int user_id = static_cast<btCollisionObject *>(proxy->m_clientObject)->getUserIndex();
        salvo_id target = game.things[size_t(user_id) - 1].target;
        if (target && count < capacity) targets[count] = target;
        count += target != 0;
        return true;
    }
};

// Salvo checks the exact distances, so a box will do.
size_t track(void *context, salvo_vec3 center, double radius, salvo_id *targets, size_t capacity) {
    Game &game = *static_cast<Game *>(context);
    Nearby nearby(game, targets, capacity);
    btVector3 reach = to_bullet({radius, radius, radius});
    game.broadphase.aabbTest(to_bullet(center) - reach, to_bullet(center) + reach, nearby);
    return nearby.count;
}

// The game's own weapon code: one call, wherever and whenever it likes.
void fire(Game &game, const char *name, salvo_vec3 direction) {
    salvo_prefab prefab = 0;
    salvo_launch_def def = salvo_launch_def_default();
    def.position = {0, 1, 0};
    def.direction = direction;
    game.check(salvo_prefab_find(game.engine, name, &prefab));
    game.check(salvo_launch(game.world, prefab, &def, nullptr));
}

void step(Game &game, double dt) {
    game.physics.stepSimulation(btScalar(dt), 0);
    for (const Thing &thing : game.things)
        if (thing.target)
            game.check(salvo_body_move_to(game.world, thing.target,
                                          to_salvo(thing.body.getCenterOfMassPosition()), nullptr));
    game.check(salvo_world_step(game.world, dt));

    salvo_events events = salvo_world_events(game.world);
    for (size_t i = 0; i < events.count; i++) {
        const salvo_event &event = *salvo_event_at(events, i);
        if (event.type != SALVO_EVENT_DAMAGE && event.type != SALVO_EVENT_IMPULSE) continue;
        Thing &thing = game.things[event.body_user_id - 1];
        thing.body.activate();
        thing.body.applyImpulse(to_bullet(event.vector),
                                to_bullet(event.position) - thing.body.getCenterOfMassPosition());
        std::printf("The %s pushes the %s to %.0f m/s.\n", salvo_prefab_name(game.engine, event.prefab),
                    thing.name, double(thing.body.getLinearVelocity().length()));
    }
}

} // namespace

int main() {
    Game game;
    salvo_world_def def = salvo_world_def_default();
    def.sweep = sweep;
    def.track = track;
    def.context = &game;
    game.check(salvo_engine_create(nullptr, &game.engine));
    game.check(salvo_load(game.engine, "arsenal.lua"));
    game.check(salvo_world_create(game.engine, &def, &game.world));
    game.add("ground", {0, -1, 0}, {100, 1, 100}, 0);
    game.add("crate", {-20, 1, 0}, {1, 1, 1}, 20);
    game.add("barrel", {25, 1, -15}, {1, 1, 1}, 20);

    fire(game, "slug", {-1, 0, 0});
    fire(game, "missile", {1, 0.3, 0});
    fire(game, "ball", {0, 0, 1});
    for (int tick = 0; tick < 300; tick++)
        step(game, 1.0 / 60);

    const salvo_projectile_arrays *flying = nullptr;
    game.check(salvo_world_projectiles(game.world, &flying));
    for (size_t i = 0; i < flying->count; i++)
        std::printf("The %s lies at a height of %.1f m.\n",
                    salvo_prefab_name(game.engine, flying->prefabs[i]), double(flying->positions[3 * i + 1]));
    game.check(salvo_engine_destroy(game.engine));
}
