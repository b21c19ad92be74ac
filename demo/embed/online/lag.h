/* A bad network for testing: a relay on loopback that delays and drops UDP packets, below ENet. */
#ifndef LAG_H
#define LAG_H

#include <enet/enet.h>
#include <stdbool.h>

struct lag {
    double round_trip, jitter; /* In ms. Each packet takes half the one, give or take up to the other. */
    double loss;               /* In per cent, each way. */
};

/* Replaces the server's address with the relay's. */
bool lag_start(struct lag settings, ENetAddress *server);
/* Call it every millisecond or so. */
void lag_pump(void);

#endif
