/* What lives within one step. Between steps it is empty, and only keeps its memory. */
#ifndef SALVO_SIM_STORE_FRAME_H
#define SALVO_SIM_STORE_FRAME_H

#include "base/pool.h"
#include "geometry/sweep/probe.h"
#include "sim/store/clock.h"
#include "sim/store/event_queue.h"
#include "sim/store/history.h"
#include "sim/store/hooks.h"
#include "sim/store/observer.h"
#include "sim/store/replication.h"
#include "sim/store/zone_store.h"

/* In the order that wins within an instant. */
enum event_kind {
    EVENT_CONTACT,
    EVENT_ARRIVAL,
    EVENT_LEAVING, /* It comes out of a body that it was passing through, or its rehitDelay ends. */
    EVENT_SENSING,
    EVENT_ACTIVATION,
    EVENT_SEGMENT_END,
    EVENT_EXPIRY,
    EVENT_RAY,      /* The next stretch of an instant flight, which turns into one of the others. */
    EVENT_CROSSING, /* Into or out of a zone. */
    EVENT_NOTHING
};

/* A projectile's next event. It holds only while the projectile still points at it. */
struct next_event {
    enum event_kind kind;
    uint32_t slot, chain;
    uint64_t serial;
    double time;
    double from; /* Where the search for it began. */
    salvo_id body, watch;
    struct contact contact;
    bool is_ray;   /* Bodies stood still for it. */
    bool is_alone; /* The search saw that no other body is within BOX_MARGIN of the contact. */
    /* A surface of the host's has no body to tell these. */
    bool foreign;
    uint32_t zone_revision;
    uint64_t user_id;
    vector surface_velocity;
};

/* Whether an event would come before the one that is scheduled. */
static inline bool event_gives_way(const struct next_event *event, enum event_kind kind, double time) {
    return time < event->time - INSTANT || (time <= event->time + INSTANT && kind < event->kind);
}

enum action_kind {
    ACTION_EXPLODE,
    ACTION_DESTROY,
    ACTION_CANCEL,
    ACTION_LOSE_AIM,
    ACTION_CHANGE_SIDES,
    ACTION_DAMAGED,
    ACTION_DIED,
    ACTION_REVIVED,
    ACTION_RELEASE_BODY
};

/* Something that waits for the present message to end. */
struct action {
    enum action_kind kind;
    uint32_t index; /* Into the damages, or a body's slot. */
    salvo_id subject;
};

struct rescheduling {
    salvo_id projectile;
    double from;
};

struct projectile;

/* A projectile that a script launched. Outside an event its chain is 0, and the record lasts for that call.
 */
struct chain_launch {
    salvo_id projectile;
    uint32_t chain;
};

/* One projectile's side of the contact that is being resolved. */
struct encounter {
    const struct projectile *projectile;
    vector normal;
    bool position_set, velocity_set;
};

struct moment;

struct frame {
    bool stepping;
    bool all_scheduled; /* Every projectile's next event is known, so a change needs a new search. */
    bool in_event;
    bool tracking; /* Inside the `track` hook, where searches are the built-in ones. */
    unsigned defer_depth;
    struct observer *observer; /* Set during a prediction. */

    /* For rewound shots: see past.h. */
    struct past_view past;
    struct moment *other;
    bool catches_up;
    id_list behind;
    salvo_id rewound; /* Made but not yet started, with its time of birth. */
    double rewound_to;

    struct pool events; /* Of struct next_event. */
    entry_list sorted;  /* What the broad phase found: sorted, so that it can be fetched ahead. */
    struct event_queue added, instant;
    entry_list awaiting_input;
    ARRAY(struct rescheduling) reschedulings;
    ARRAY(struct action) actions;
    ARRAY(salvo_damage_def) damages;
    ARRAY(struct crossing) crossings;
    id_list sensed;
    struct shot_tag next_tag;       /* For the launch that is under way. */
    struct encounter encounters[2]; /* The second is for a projectile that the first has met. */
    uint64_t cause; /* The key of the contact, sensing or expiry that is being handled, or 0. */

    /* A chain is the events that descend from one. It gets a number only if it goes on after its root. */
    uint32_t chain, chain_length;
    ARRAY(uint32_t) chain_lengths;
    ARRAY(struct chain_launch) chain_launches;
};

struct moment {
    struct clock clock;
    struct frame frame;
};

static inline struct next_event *frame_event(const struct frame *frame, uint32_t index) {
    return (struct next_event *)frame->events.items + index;
}

/* NULL unless the projectile's contact is being resolved. */
static inline struct encounter *frame_encounter(struct frame *frame, const struct projectile *p) {
    if (frame->encounters[0].projectile == p) return &frame->encounters[0];
    return frame->encounters[1].projectile == p ? &frame->encounters[1] : NULL;
}

void frame_free(const salvo_allocator *allocator, struct frame *frame);

#endif
