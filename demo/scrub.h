/* Moves the scene through its history while a key is held. */
#ifndef DEMO_SCRUB_H
#define DEMO_SCRUB_H

struct demo;

struct scrub {
    int key;       /* The one that is held, or 0. */
    int direction; /* -1 is backwards, and 1 forwards. */
    double step;   /* Where it has got to, which may be between two snapshots. */
};

/* Pauses, and goes to the next snapshot at once, so that a tap is the smallest move. */
void scrub_begin(struct demo *demo, int key, int direction);
void scrub_advance(struct demo *demo, double steps);

#endif
