/* An authoritative server with lag compensation. Run it from this folder. It ends when its last client
 * leaves. */
#include "common.h"

static const char usage[] = "usage: online_server [--bind 127.0.0.1] [--port 27960] [--no-compensation]";

enum {
    MOST_OWED = 6 /* Ticks. */
};

static struct player {
    ENetPeer *peer;           /* NULL until it has been let in. */
    struct press presses[64]; /* By number. */
    uint64_t last_pressed;
} players[PLAYERS];
static bool compensates = true;

static void let_in(ENetPeer *peer, const char *fingerprint) {
    const char *differences;
    if (salvo_compare_fingerprint(engine, fingerprint, &differences) != SALVO_OK)
        differences = salvo_engine_error(engine);
    if (differences) {
        post(peer, REFUSAL, differences, strlen(differences) + 1);
        enet_peer_disconnect_later(peer, 0);
        return;
    }
    const void *save;
    size_t size;
    uint64_t user_id = peer->incomingPeerID + 1U;
    players[user_id - 1] = (struct player){.peer = peer};
    check(salvo_world_shot_count(world, user_id, &players[user_id - 1].last_pressed));
    check(salvo_world_save(world, NULL, &save, &size));
    post(peer, SEAT, &user_id, sizeof user_id);
    post(peer, WORLD, save, size);
    /* Otherwise ENet takes jitter for congestion, and drops packets of its own accord. */
    enet_peer_throttle_configure(peer, ENET_PEER_PACKET_THROTTLE_INTERVAL, ENET_PEER_PACKET_THROTTLE_SCALE,
                                 0);
}

static void receive(ENetPeer *peer, const ENetPacket *packet) {
    struct player *player = &players[peer->incomingPeerID];
    struct press presses[PRESSES_SENT];
    if (!player->peer && unpack_text(packet, HELLO)) let_in(peer, unpack_text(packet, HELLO));
    if (!unpack(packet, PRESSES, presses, sizeof presses)) return;
    for (int i = 0; i < PRESSES_SENT; i++)
        if (presses[i].number > player->last_pressed) player->presses[presses[i].number % 64] = presses[i];
}

/* The oldest press that waits. The gun itself refuses one that comes too soon, or without ammo. */
static void shoot_for(uint64_t user_id) {
    struct player *player = &players[user_id - 1];
    const struct press *press = NULL;
    for (const struct press *other = player->presses; other < player->presses + 64; other++)
        if (other->number > player->last_pressed && (!press || other->number < press->number)) press = other;
    if (!press) return;
    player->last_pressed = press->number;
    double rewind = compensates ? salvo_world_time(world) - press->seen_at : 0;
    /* A client may send nonsense, such as NaN or a time to come. That loses it the shot, and no more. */
    if (salvo_world_skip_shots(world, user_id, press->number - 1) != SALVO_OK ||
        salvo_weapon_set_rewind(world, listed("guns", user_id), rewind) != SALVO_OK ||
        tap_trigger(user_id, press->direction) != SALVO_OK)
        fprintf(stderr, "player %d: %s\n", (int)user_id, salvo_engine_error(engine));
}

static void post_to_all(enum message type, const void *bytes, size_t size) {
    for (int i = 0; i < PLAYERS; i++)
        if (players[i].peer) post(players[i].peer, type, bytes, size);
}

static void post_results(uint64_t user_id) {
    salvo_id body = listed("players", user_id);
    salvo_events events = salvo_world_events(world);
    for (size_t i = 0; i < events.count; i++) {
        const salvo_event *event = salvo_event_at(events, i);
        struct result result = {event->projectile_user_id, event->body_user_id};
        if (event->source == body &&
            (event->type == SALVO_EVENT_DAMAGE || event->type == SALVO_EVENT_DESTROY))
            post(players[user_id - 1].peer, RESULT, &result, sizeof result);
    }
}

static void play_tick(int64_t tick) {
    for (uint64_t id = 1; id <= PLAYERS; id++)
        if (players[id - 1].peer) shoot_for(id);
    check(salvo_world_step(world, 1.0 / TICK_RATE));

    const void *record;
    size_t size;
    while (check(salvo_world_take_record(world, &record, &size)), record)
        post_to_all(RECORD, record, size);
    for (uint64_t id = 1; id <= PLAYERS; id++)
        if (players[id - 1].peer) post_results(id);
    struct state state = {.tick = tick};
    for (uint64_t i = 0; i < RUNNERS; i++)
        state.runners[i] = position_of(listed("runners", i + 1)).x;
    post_to_all(STATE, &state, sizeof state);
}

int main(int argc, char **argv) {
    const char *name = "127.0.0.1";
    ENetAddress address = {.port = DEFAULT_PORT};
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--no-compensation") == 0)
            compensates = false;
        else if (strcmp(argv[i], "--bind") == 0 && i + 1 < argc)
            name = argv[++i];
        else if (strcmp(argv[i], "--port") == 0 && i + 1 < argc)
            address.port = (enet_uint16)whole_number(argv[++i], 65535, usage);
        else
            fail(usage);
    }
    start();
    check(salvo_scene_start(engine, "arena", &world));
    check(salvo_world_replicate(world, NULL));
    ENetHost *host =
        enet_address_set_host_ip(&address, name) == 0 ? enet_host_create(&address, PLAYERS, 1, 0, 0) : NULL;
    if (!host) fail("cannot listen at that address and port");
    printf("Listening on %s, port %d.\n", name, host->address.port);
    fflush(stdout);

    bool has_had_player = false;
    for (int64_t tick = 0, dropped = 0; !has_had_player || host->connectedPeers > 0;) {
        ENetEvent event;
        for (int wait = 2; enet_host_service(host, &event, (enet_uint32)wait) > 0; wait = 0) {
            if (event.type == ENET_EVENT_TYPE_DISCONNECT) players[event.peer->incomingPeerID].peer = NULL;
            if (event.type != ENET_EVENT_TYPE_RECEIVE) continue;
            receive(event.peer, event.packet);
            has_had_player |= players[event.peer->incomingPeerID].peer != NULL;
            enet_packet_destroy(event.packet);
        }
        /* After a hitch it does not rush to catch up, which would leave every client far in the past. */
        if (tick + dropped + MOST_OWED < ticks_passed()) dropped = ticks_passed() - tick - MOST_OWED;
        if (tick + dropped < ticks_passed()) play_tick(++tick);
    }
    enet_host_destroy(host);
    return salvo_engine_destroy(engine) == SALVO_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
