#include "sim/save/play_archive.h"

#include "sim/save/fields.h"

/* A pattern goes by its name. A step that no longer fits it is noticed when the play next wakes. */
static void archive_cursor(struct archive *archive, struct cursor *cursor) {
    NAME("pattern", cursor->pattern);
    INTEGER("the shape of its pattern", cursor->shape, UINT32_MAX);
    INTEGER("the names of its arguments", cursor->signature, UINT32_MAX);
    INTEGER("its step", cursor->step, UINT32_MAX);
    INTEGER("the depth of its call", cursor->depth, MAX_CURSORS);
    FLAG("being a call", cursor->is_call);
    NUMBER("the end of its wait", cursor->due, 0, LARGEST_SAVED);
    FLAG("having fired", cursor->has_fired);
    for (size_t i = 0; i < COUNT_OF(cursor->last_shot); i++)
        AMOUNT("its last shot", cursor->last_shot[i]);
    for (int i = 0; i < MAX_PATTERN_LOOPS; i++) {
        INTEGER("a loop's counter", cursor->counters[i], UINT32_MAX);
        INTEGER("a loop's times", cursor->laps[i], UINT32_MAX);
    }
    for (int i = 0; i < MAX_PATTERN_ARGUMENTS; i++)
        cursor->arguments[i] =
            archive_flag(archive, "having an argument", !isnan(cursor->arguments[i]))
                ? archive_number(archive, "an argument", cursor->arguments[i], -MAX_MAGNITUDE, MAX_MAGNITUDE)
                : NAN;
}

static void archive_motion(struct archive *archive, struct play_motion *motion) {
    static const char *const names[] = {"angle", "pitch", "speed", "drift.x", "drift.y", "drift.z"};
    NUMBER("the time at which it last woke", motion->since, 0, LARGEST_SAVED);
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        AMOUNT(names[channel], motion->values[channel]);
        AMOUNT("a rate of change", motion->rates[channel]);
        NUMBER("the end of a change", motion->until[channel], 0, INFINITY);
    }
    VECTOR("velocity", motion->velocity);
    VECTOR("acceleration", motion->pull);
}

static void archive_fields(struct archive *archive, struct play *play) {
    play->plane = (salvo_plane)archive_integer(archive, "plane", play->plane, SALVO_PLANE_XZ);
    NAME("team", play->team);
    FLAG("being a shot's", play->is_of_shot);
    NUMBER("rank", play->rank, -MAX_MAGNITUDE, MAX_MAGNITUDE);
    NUMBER("damageScale", play->damage_scale, 0, MAX_MAGNITUDE);
    INTEGER("its random stream", play->random_state, UINT64_MAX);
    INTEGER("the owner of its shots", play->owner, UINT64_MAX);
    INTEGER("aim", play->aim, UINT64_MAX);
    INTEGER("weapon", play->weapon, UINT64_MAX);
    INTEGER("userId", play->user_id, UINT64_MAX);
    if (FLAG("aimPoint", play->has_aim_point)) VECTOR("aimPoint", play->aim_point);
    archive_motion(archive, &play->motion);
    VECTOR("position", play->origin);
    VECTOR("direction", play->facing);
    VECTOR("its travel", play->travel);
    for (size_t i = 0; i < COUNT_OF(play->carried); i++)
        AMOUNT("its carrier's heading", play->carried[i]);
}

static void read_play(struct archive *archive, struct world *world, struct timer *timer) {
    struct play_store *store = &world->state.timers.plays;
    const struct hooks *hooks = &world->env.hooks;
    struct play play = {0};
    archive_fields(archive, &play);
    size_t count = archive_integer(archive, "cursors", 0, MAX_CURSORS);
    bool fits = hooks->patterns && !timer->is_watch && !timer->repeats && timer->count == 0 &&
                (!play.weapon || (id_kind(play.weapon) == ID_SCRIPTED && !timer->owner));
    if (!archive_require(archive, fits, "a play is malformed") || !fits ||
        !archive_claim(archive, "plays", 1, sizeof play + count * sizeof(struct cursor)))
        return;
    timer->play = plays_add(archive->allocator, store, &play);
    archive_require_memory(archive, timer->play != 0);
    for (uint32_t previous = 0; count > 0 && archive_is_ok(archive); count--) {
        struct cursor cursor = {0};
        archive_cursor(archive, &cursor);
        if (!archive_require(archive, cursor.pattern != 0, "a play has no pattern")) return;
        if (!hooks->patterns->find(hooks->context, cursor.pattern))
            archive_try(archive, error_of(world)->status);
        previous = plays_add_cursor(archive->allocator, store, timer->play, previous, &cursor);
        archive_require_memory(archive, previous != 0);
    }
}

void archive_play(struct archive *archive, struct world *world, struct timer *timer) {
    /* Other timers hash as they did before there were plays. */
    if (!archive_has(archive, 2) || !(archive_stores(archive) || timer->play) ||
        !archive_flag(archive, "playing a pattern", timer->play != 0))
        return;
    if (archive_reads(archive)) {
        read_play(archive, world, timer);
        return;
    }
    const struct play_store *store = &world->state.timers.plays;
    struct play *play = plays_at(store, timer->play);
    archive_fields(archive, play);
    archive_integer(archive, "the count of its calls and branches", play->cursor_count, MAX_CURSORS);
    for (struct cursor *cursor = plays_cursor(store, play->first_cursor); cursor;
         cursor = plays_cursor(store, cursor->next))
        archive_cursor(archive, cursor);
}
