/* What the server and the client say to each other, and what both need. Structs are sent as they are, so both
 * must be built for machines with the same byte order and padding. */
#ifndef COMMON_H
#define COMMON_H

#include <enet/enet.h>
#include <salvo.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    TICK_RATE = 60,
    PLAYERS = 4, /* Their user ids are 1 and up. */
    RUNNERS = 3,
    PRESSES_SENT = 16,
    DEFAULT_PORT = 27960
};

/* Each message is one of these bytes, and then what it says. */
enum message {
    HELLO,   /* To the server: the scripts' fingerprint. */
    PRESSES, /* To the server on each tick: the latest presses, so that a lost packet loses none. */
    REFUSAL, /* Why not. */
    SEAT,    /* The client's user id. */
    WORLD,   /* A save. */
    STATE,   /* On each tick. */
    RECORD,  /* A shot. */
    RESULT
};

struct press {
    uint64_t number; /* Of the shot, or 0 for none. */
    double seen_at;  /* The time of the client's world. */
    salvo_vec3 direction;
};

struct state {
    int64_t tick;
    double runners[RUNNERS];
};

struct result {
    uint64_t number;
    uint64_t victim; /* 0 says that the shot has ended. */
};

static salvo_engine *engine;
static salvo_world *world;

static inline _Noreturn void fail(const char *message) {
    fprintf(stderr, "%s\n", message);
    exit(EXIT_FAILURE);
}

static inline void check(salvo_status status) {
    if (status != SALVO_OK) fail(engine ? salvo_engine_error(engine) : salvo_status_text(status));
}

static inline void log_line(void *context, salvo_log_level level, const char *text) {
    (void)context, (void)level;
    fprintf(stderr, "%s\n", text);
}

static inline void start(void) {
    salvo_engine_def def = salvo_engine_def_default();
    def.log = log_line;
    check(salvo_engine_create(&def, &engine));
    check(salvo_load(engine, "arena.lua"));
    if (enet_initialize() != 0) fail("ENet cannot start");
    enet_time_set(0);
}

/* One of the objects that arena.lua lists in the world's data, from 1. */
static inline salvo_id listed(const char *list, uint64_t index) {
    char path[64];
    salvo_value value;
    snprintf(path, sizeof path, "data.%s.%d", list, (int)index);
    check(salvo_object_get(world, 0, path, &value));
    return value.as.object;
}

static inline salvo_vec3 position_of(salvo_id body) {
    const salvo_body_info *info;
    check(salvo_body_read(world, body, &info));
    return info->position;
}

static inline salvo_status tap_trigger(uint64_t player, salvo_vec3 direction) {
    salvo_id gun = listed("guns", player);
    salvo_status status = salvo_weapon_set_eye(world, gun, position_of(listed("players", player)), direction);
    if (status == SALVO_OK) status = salvo_weapon_trigger(world, gun, 1, true, NULL);
    return status == SALVO_OK ? salvo_weapon_trigger(world, gun, 1, false, NULL) : status;
}

/* What is sent on each tick is not worth waiting for. The rest is reliable, and in order. */
static inline void post(ENetPeer *peer, enum message type, const void *bytes, size_t size) {
    bool is_frequent = type == STATE || type == PRESSES;
    ENetPacket *packet = enet_packet_create(
        NULL, size + 1, is_frequent ? ENET_PACKET_FLAG_UNSEQUENCED : ENET_PACKET_FLAG_RELIABLE);
    if (!packet) fail("out of memory");
    packet->data[0] = (enet_uint8)type;
    memcpy(packet->data + 1, bytes, size);
    if (enet_peer_send(peer, 0, packet) < 0) enet_packet_destroy(packet);
}

/* False unless it is a message of that type and size. */
static inline bool unpack(const ENetPacket *packet, enum message type, void *into, size_t size) {
    if (packet->dataLength != size + 1 || packet->data[0] != type) return false;
    memcpy(into, packet->data + 1, size);
    return true;
}

/* NULL unless it is a message of that type, and ends as a text must. */
static inline const char *unpack_text(const ENetPacket *packet, enum message type) {
    bool is_text =
        packet->dataLength > 1 && packet->data[0] == type && packet->data[packet->dataLength - 1] == 0;
    return is_text ? (const char *)packet->data + 1 : NULL;
}

static inline int64_t ticks_passed(void) {
    return (int64_t)enet_time_get() * TICK_RATE / 1000;
}

/* Reads a flag's value, which must be a whole number in range. */
static inline long whole_number(const char *text, long most, const char *usage) {
    char *end;
    long number = strtol(text, &end, 10);
    if (end == text || *end || number < 0 || number > most) fail(usage);
    return number;
}

#endif
