/* A client that predicts its shots. It has no window: it shoots at the runners by itself, and then says how
 * many of the hits that it saw the server confirmed. Run it from this folder. */
#include "common.h"
#include "lag.h"

#include <math.h>

static const char usage[] = "usage: online_client [--host 127.0.0.1] [--port 27960] [--shots 500] [--lag "
                            "ROUND_TRIP_MS JITTER_MS LOSS_%]";

enum {
    STATES_KEPT = 1024,
    MOST_BEHIND = 6, /* The ticks by which its world may lag the newest state, to ride out jitter and loss. */
    MAX_SHOTS = 100000
};

static uint64_t me, shots_wanted = 500, shots_fired, shots_ended, others_shots, mispredicted;
static int64_t tick, newest_tick;
static struct state states[STATES_KEPT];
static struct press presses[PRESSES_SENT];
static struct shot {
    uint64_t seen_victim, true_victim;
    int in_flight, seen_hits, true_hits;
    bool was_doubled;
} shots[MAX_SHOTS]; /* By number. */

static void join(const void *save, size_t size) {
    salvo_replication_def role = salvo_replication_def_default();
    role.is_client = true;
    role.predicts = &me;
    role.predict_count = 1;
    role.timeout = 3; /* Long enough for ENet to send a record several times. */
    check(salvo_world_load(engine, save, size, NULL, &world));
    check(salvo_world_replicate(world, &role));
    check(salvo_world_set_cosmetic(world, true));
    tick = llround(salvo_world_time(world) * TICK_RATE);
}

static void receive(const ENetPacket *packet) {
    struct state state;
    struct result result;
    salvo_record_outcome outcome;
    if (packet->dataLength == 0 || unpack(packet, SEAT, &me, sizeof me)) return;
    if (unpack_text(packet, REFUSAL)) {
        fprintf(stderr, "The server says:\n");
        fail(unpack_text(packet, REFUSAL));
    } else if (packet->data[0] == WORLD && !world) {
        join(packet->data + 1, packet->dataLength - 1);
    } else if (packet->data[0] == RECORD && world) {
        check(salvo_world_receive_record(world, packet->data + 1, packet->dataLength - 1, &outcome));
        others_shots += outcome == SALVO_RECORD_NEW;
        mispredicted += outcome == SALVO_RECORD_CORRECTED;
    } else if (unpack(packet, STATE, &state, sizeof state) && state.tick > 0) {
        states[state.tick % STATES_KEPT] = state;
        if (state.tick > newest_tick) newest_tick = state.tick;
    } else if (unpack(packet, RESULT, &result, sizeof result)) {
        struct shot *shot = &shots[result.number % MAX_SHOTS];
        shots_ended += result.victim == 0;
        shot->true_hits += result.victim != 0;
        if (result.victim) shot->true_victim = result.victim;
    }
}

/* A game would draw these events. */
static void watch_events(void) {
    salvo_id body = listed("players", me);
    salvo_events events = salvo_world_events(world);
    for (size_t i = 0; i < events.count; i++) {
        const salvo_event *event = salvo_event_at(events, i);
        struct shot *shot = &shots[event->projectile_user_id % MAX_SHOTS];
        if (event->source != body) continue;
        shot->in_flight += (event->type == SALVO_EVENT_LAUNCH) - (event->type == SALVO_EVENT_DESTROY);
        shot->was_doubled |= shot->in_flight > 1;
        shot->seen_hits += event->type == SALVO_EVENT_DAMAGE;
        if (event->type == SALVO_EVENT_DAMAGE) shot->seen_victim = event->body_user_id;
    }
}

/* Its world is the server's of a moment ago. The runners head for the next state that has arrived. */
static void step(void) {
    int64_t next = tick + 1;
    while (next < newest_tick && states[next % STATES_KEPT].tick != next)
        next++;
    for (uint64_t i = 0; i < RUNNERS; i++) {
        salvo_id runner = listed("runners", i + 1);
        double x = position_of(runner).x;
        x += (states[next % STATES_KEPT].runners[i] - x) / (double)(next - tick);
        salvo_value message[] = {{SALVO_STRING, .as.string = "walkTo"}, {SALVO_NUMBER, .as.number = x}};
        check(salvo_object_call(world, runner, "sendMessage", message, 2, NULL));
    }
    check(salvo_world_step(world, 1.0 / TICK_RATE));
    tick++;
    watch_events();
}

static void shoot(void) {
    salvo_vec3 eye = position_of(listed("players", me));
    salvo_vec3 goal = position_of(listed("runners", shots_fired / 20 % RUNNERS + 1));
    struct press press = {0, salvo_world_time(world), {goal.x - eye.x, goal.y - eye.y, goal.z - eye.z}};
    check(tap_trigger(me, press.direction));
    check(salvo_world_shot_count(world, me, &press.number));
    presses[shots_fired++ % PRESSES_SENT] = press;
}

static void play_tick(ENetPeer *server) {
    if (tick < newest_tick) {
        while (tick + MOST_BEHIND < newest_tick)
            step();
        if (shots_fired < shots_wanted && tick % 3 != 0) shoot();
        step();
    }
    post(server, PRESSES, presses, sizeof presses);
}

static void report(void) {
    int seen = 0, confirmed = 0, twice = 0;
    for (const struct shot *shot = shots; shot < shots + MAX_SHOTS; shot++) {
        seen += shot->seen_hits > 0;
        confirmed += shot->seen_hits > 0 && shot->seen_victim == shot->true_victim;
        twice += shot->was_doubled || shot->seen_hits > 1 || shot->true_hits > 1;
    }
    printf("%d shots, %d hits seen, %d confirmed, %d twice, %d corrected, %d shots of others\n",
           (int)shots_fired, seen, confirmed, twice, (int)mispredicted, (int)others_shots);
}

static ENetAddress read_flags(int argc, char **argv, struct lag *lag) {
    const char *name = "127.0.0.1";
    ENetAddress address = {.port = DEFAULT_PORT};
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--host") == 0 && i + 1 < argc) {
            name = argv[++i];
        } else if (strcmp(argv[i], "--port") == 0 && i + 1 < argc) {
            address.port = (enet_uint16)whole_number(argv[++i], 65535, usage);
        } else if (strcmp(argv[i], "--shots") == 0 && i + 1 < argc) {
            shots_wanted = (uint64_t)whole_number(argv[++i], MAX_SHOTS, usage);
        } else if (strcmp(argv[i], "--lag") == 0 && i + 3 < argc) {
            lag->round_trip = (double)whole_number(argv[++i], 2000, usage);
            lag->jitter = (double)whole_number(argv[++i], 1000, usage);
            lag->loss = (double)whole_number(argv[++i], 100, usage);
        } else {
            fail(usage);
        }
    }
    if (enet_address_set_host(&address, name) != 0) fail("there is no such host");
    return address;
}

int main(int argc, char **argv) {
    struct lag lag = {0};
    start();
    ENetAddress address = read_flags(argc, argv, &lag);
    bool lags = lag.round_trip + lag.jitter + lag.loss > 0;
    if (lags && !lag_start(lag, &address)) fail("cannot start the relay");
    ENetAddress loopback = {ENET_HOST_TO_NET_32(0x7f000001), ENET_PORT_ANY};
    ENetHost *host = enet_host_create(address.host == loopback.host ? &loopback : NULL, 1, 1, 0, 0);
    ENetPeer *server = host ? enet_host_connect(host, &address, 1, 0) : NULL;
    if (!server) fail("cannot open a socket");

    /* It leaves once the server has said how each shot ended, or else some seconds after the last. */
    int64_t played = 0, leaves_at = INT64_MAX;
    while (server->state != ENET_PEER_STATE_DISCONNECTED && played - TICK_RATE < leaves_at) {
        ENetEvent event;
        if (lags) lag_pump();
        for (int wait = 2; enet_host_service(host, &event, (enet_uint32)wait) > 0; wait = 0) {
            const char *fingerprint;
            if (event.type == ENET_EVENT_TYPE_CONNECT) {
                check(salvo_fingerprint(engine, &fingerprint));
                post(server, HELLO, fingerprint, strlen(fingerprint) + 1);
            } else if (event.type == ENET_EVENT_TYPE_RECEIVE) {
                receive(event.packet);
                enet_packet_destroy(event.packet);
            }
        }
        if (played == ticks_passed()) continue;
        played = ticks_passed();
        if (!world) continue;
        play_tick(server);
        if (shots_fired == shots_wanted && leaves_at == INT64_MAX)
            leaves_at = played + 5 * (int64_t)TICK_RATE;
        if (shots_ended >= shots_wanted && played < leaves_at) leaves_at = played;
        if (played >= leaves_at) enet_peer_disconnect(server, 0);
    }
    if (leaves_at == INT64_MAX) fail("the server does not answer");
    report();
    enet_host_destroy(host);
    return salvo_engine_destroy(engine) == SALVO_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
