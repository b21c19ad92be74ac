#include "lag.h"

#include <stdlib.h>

enum {
    MAX_HELD = 1024
};

static struct lag lag;
/* The first faces the client, and the second the server. */
static ENetSocket sockets[2];
static ENetAddress peers[2];
static struct held {
    enet_uint8 bytes[ENET_PROTOCOL_MAXIMUM_MTU];
    size_t size; /* 0 for a free place. */
    enet_uint32 due;
    int to;
} held[MAX_HELD];

bool lag_start(struct lag settings, ENetAddress *server) {
    ENetAddress loopback = {ENET_HOST_TO_NET_32(0x7f000001), ENET_PORT_ANY};
    lag = settings;
    peers[1] = *server;
    for (int side = 0; side < 2; side++) {
        bool is_local = side == 0 || server->host == loopback.host;
        sockets[side] = enet_socket_create(ENET_SOCKET_TYPE_DATAGRAM);
        if (enet_socket_set_option(sockets[side], ENET_SOCKOPT_NONBLOCK, 1) < 0 ||
            enet_socket_bind(sockets[side], is_local ? &loopback : NULL) < 0)
            return false;
    }
    return enet_socket_get_address(sockets[0], server) == 0;
}

static double draw(void) {
    return rand() / (RAND_MAX + 1.0); /* NOLINT(cert-msc30-c,cert-msc50-cpp,concurrency-mt-unsafe) */
}

static void hold(struct held *packet, int side, enet_uint32 now) {
    ENetAddress sender;
    ENetBuffer buffer = {.data = packet->bytes, .dataLength = sizeof packet->bytes};
    int size = enet_socket_receive(sockets[side], &sender, &buffer, 1);
    if (size <= 0 || draw() * 100 < lag.loss) return;
    if (side == 0) peers[0] = sender;
    double delay = lag.round_trip / 2 + lag.jitter * (2 * draw() - 1);
    packet->size = (size_t)size;
    packet->due = now + (enet_uint32)(delay > 0 ? delay : 0);
    packet->to = !side;
}

void lag_pump(void) {
    enet_uint32 now = enet_time_get();
    int tries = 0;
    for (struct held *packet = held; packet < held + MAX_HELD; packet++) {
        if (packet->size == 0 && tries < 16) hold(packet, tries++ % 2, now);
        if (packet->size == 0 || now < packet->due) continue;
        ENetBuffer buffer = {.data = packet->bytes, .dataLength = packet->size};
        enet_socket_send(sockets[packet->to], &peers[packet->to], &buffer, 1);
        packet->size = 0;
    }
}
