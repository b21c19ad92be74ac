/* Any bytes must give a shot that flies, or an error and no change to the world. The first byte chooses a
 * true record, and the rest are laid over it, since chance would never find the hash of a name. */
#include "salvo.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const char source[] =
    "local salvo = require 'salvo'\n"
    "salvo.projectile 'shard' { maxLifeTime = 0.5, components = { salvo.ImpactDamage {} } }\n"
    "salvo.projectile 'bomb' { maxLifeTime = 0.5, components = { salvo.HomingMovement {},\n"
    "  salvo.TimedFuse { delay = 0.02 }, salvo.ProjectileSplit { projectilePrefab = 'shard', maxCount = 2 } "
    "} }\n"
    "salvo.weapon 'gun' { aimSpread = 3, fireRate = 1000, fireModes = { {}, { fireType = 'instantHit' } },\n"
    "  launchers = { salvo.Launcher { projectilePrefab = 'shard', count = 3 },\n"
    "    salvo.Launcher { projectilePrefab = 'bomb' } } }\n"
    "local function play(world, role)\n"
    "  local owner = world:addTarget { shape = salvo.sphere(1), userId = 1 }\n"
    "  local victim = world:addTarget { shape = salvo.sphere(1), position = { 0, 0, -3 }, userId = 2 }\n"
    "  local gun = world:addWeapon('gun', { owner = owner })\n"
    "  world:replicate(role)\n"
    "  gun:equip()\n"
    "  gun:shoot(1)\n"
    "  world:step(0.1)\n"
    "  gun:shoot(2)\n"
    "  world:launchShot('shard', { position = { 1e7 + 0.1, 0, 0 }, aim = { 1, 2, 3 }, team = 'red' })\n"
    "  world:launchShot('bomb', { owner = owner, aim = victim, speed = 3, inheritVelocity = { 1, 0, 0 },\n"
    "    userId = 9, data = { 1, 0.5, 'text', true, { victim, salvo.vec3(1, 2, 3), salvo.TimedFuse } } })\n"
    "  world:launchShot('shard', { owner = owner, damageScale = 2, predicted = true,\n"
    "    with = { salvo.GravityMovement { drag = 0.5 }, 'Piercing' } })\n"
    "end\n"
    "salvo.scene 'server' { setup = function(_, w) play(w, { role = 'server' }) end }\n"
    "salvo.scene 'client' { setup = function(_, w) play(w, { role = 'client', predicts = { 1 } }) end }\n";

enum {
    MAX_SAMPLES = 8,
    MAX_BYTES = 1024
};

static struct sample {
    uint8_t bytes[MAX_BYTES];
    size_t size;
} samples[MAX_SAMPLES];
static size_t sample_count;
static salvo_engine *engine;
static salvo_world *client;
static salvo_snapshot *before, *after;

static void require(bool condition) {
    if (condition) return;
    fprintf(stderr, "%s\n", salvo_engine_error(engine));
    abort();
}

static void start(void) {
    salvo_world *server;
    require(salvo_engine_create(NULL, &engine) == SALVO_OK);
    require(salvo_load_string(engine, source, "records.lua") == SALVO_OK);
    require(salvo_scene_start(engine, "server", &server) == SALVO_OK);
    require(salvo_scene_start(engine, "client", &client) == SALVO_OK);
    require(salvo_world_snapshot(client, &before) == SALVO_OK);
    for (const void *bytes; sample_count < MAX_SAMPLES; sample_count++) {
        require(salvo_world_take_record(server, &bytes, &samples[sample_count].size) == SALVO_OK);
        if (!bytes) break;
        memcpy(samples[sample_count].bytes, bytes, samples[sample_count].size);
    }
    require(sample_count > 1 && salvo_engine_unhandled_errors(engine) == 0);
}

/* Each three bytes of the input change, insert or cut off at one place. Some inputs are taken as they are. */
static struct sample make_record(const uint8_t *data, size_t size) {
    struct sample record = samples[data[0] % (sample_count + 1)];
    if (record.size == 0) {
        record.size = size - 1 < MAX_BYTES ? size - 1 : MAX_BYTES;
        memcpy(record.bytes, data + 1, record.size);
        return record;
    }
    for (size_t i = 1; i + 3 <= size && record.size < MAX_BYTES; i += 3) {
        size_t at = data[i + 1] % record.size;
        if (data[i] % 16 == 0) memmove(record.bytes + at + 1, record.bytes + at, record.size++ - at);
        if (data[i] % 16 == 1) record.size = at + 1;
        record.bytes[at] = data[i + 2];
    }
    return record;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!engine) start();
    if (size == 0) return 0;
    struct sample record = make_record(data, size);
    uint64_t hash = salvo_world_hash(client);
    salvo_record_outcome outcome;
    salvo_status status = salvo_world_receive_record(client, record.bytes, record.size, &outcome);
    if (status != SALVO_OK) {
        const char *difference;
        require(status == SALVO_ERROR_ARGUMENT && !strstr(salvo_engine_error(engine), "attempt to"));
        require(salvo_world_hash(client) == hash);
        /* The whole state takes far longer to compare than a record does to read. */
        if (data[size - 1] % 8 != 0) return 0;
        require(salvo_world_snapshot(client, &after) == SALVO_OK);
        require(salvo_snapshot_diff(before, after, &difference) == SALVO_OK && !difference);
        return 0;
    }
    require(salvo_world_receive_record(client, record.bytes, record.size, &outcome) == SALVO_OK);
    require(outcome == SALVO_RECORD_DUPLICATE);
    require(salvo_world_step(client, 0.05) == SALVO_OK && salvo_engine_unhandled_errors(engine) == 0);
    require(salvo_world_restore(client, before) == SALVO_OK);
    return 0;
}
