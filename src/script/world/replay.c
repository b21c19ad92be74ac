#include "script/world/replay.h"

#include "base/assert.h"
#include "script/runtime/call.h"
#include "script/world/events.h"
#include "script/world/handle.h"
#include "sim/body.h"
#include "sim/projectile.h"
#include "sim/store/clock.h"

#include <stdlib.h>

enum {
    FIRST_COLLECTION = 64,
    /* A host that never asks must not pay at each restore for all that it has missed. */
    MAX_UNREAD_RESTORES = 64
};

static struct replay_position position_of(const salvo_world *world) {
    return (struct replay_position){world_time(world->sim), world_step_count(world->sim)};
}

static bool is_after(struct replay_position a, struct replay_position b) {
    return a.time > b.time + INSTANT || (a.time >= b.time - INSTANT && a.steps > b.steps);
}

static bool is_settled(const struct replay_entry *entry) {
    return entry->is_told == entry->has_happened && !entry->is_unmatched;
}

static bool is_in_doubt(const struct replay_entry *entry) {
    return entry->is_told && !entry->has_happened;
}

static void skip_settled(struct replay_history *history) {
    while (history->settled < history->entries.count && is_settled(&history->entries.items[history->settled]))
        history->settled++;
}

/* NULL if it has been dropped. */
static struct replay_entry *find(const struct replay_history *history, uint64_t serial) {
    size_t low = 0, high = history->entries.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (history->entries.items[middle].serial == serial) return &history->entries.items[middle];
        if (history->entries.items[middle].serial < serial)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

static struct replay_entry *find_previous(const struct replay_history *history, struct replay_entry *entry) {
    bool is_beside = entry > history->entries.items && entry[-1].serial == entry->previous;
    return is_beside ? entry - 1 : find(history, entry->previous);
}

static void withdraw_answer(struct replay_history *history) {
    history->listed.count = history->listed_entries.count = 0;
}

/* ---- Matching ---- */

static int compare_candidates(const void *first, const void *second) {
    const struct replay_candidate *a = first, *b = second;
    if (a->key != b->key) return a->key < b->key ? -1 : 1;
    if (a->type != b->type) return a->type < b->type ? -1 : 1;
    return (a->entry > b->entry) - (a->entry < b->entry);
}

/* A script may give one key to several events, and then they pair off in order. */
static void pair_off(struct replay_entry *entries, const struct replay_candidate *equals, size_t count) {
    for (size_t told = 0, repeat = 0;; told++, repeat++) {
        while (told < count && !is_in_doubt(&entries[equals[told].entry]))
            told++;
        while (repeat < count && !entries[equals[repeat].entry].has_happened)
            repeat++;
        if (told == count || repeat == count) return;
        entries[equals[told].entry].is_told = false;
        entries[equals[repeat].entry].is_told = true;
    }
}

/* Moves the host's belief from each event of an abandoned future to its repeat. `candidates` always has room
 * for every entry. */
static void match_repeats(struct replay_history *history) {
    struct replay_entry *entries = history->entries.items;
    struct replay_candidate *candidates = history->candidates.items;
    size_t count = 0;
    for (size_t i = history->settled; i < history->entries.count; i++) {
        if (!is_settled(&entries[i]))
            candidates[count++] =
                (struct replay_candidate){entries[i].event.key, entries[i].event.type, (uint32_t)i};
        entries[i].is_unmatched = false;
    }
    if (count > 1) qsort(candidates, count, sizeof *candidates, compare_candidates);
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && candidates[end].key == candidates[start].key &&
               candidates[end].type == candidates[start].type)
            end++;
        pair_off(entries, candidates + start, end - start);
    }
    skip_settled(history);
}

/* ---- Dropping ---- */

static void forget_all(salvo_world *world) {
    struct replay_history *history = &world->replay;
    lua_State *L = world->engine->L;
    history->has_gaps |= history->settled < history->entries.count;
    history->entries.count = history->settled = 0;
    if (!lua_checkstack(L, 3)) return;
    script_world_push(L, world);
    lua_pushnil(L);
    lua_setiuservalue(L, -2, WORLD_REPLAY_EXTRAS);
    lua_pop(L, 1);
}

/* Gives how many places there are, which is the followers of an event that comes before them all. */
static uint32_t count_followers(struct replay_history *history) {
    struct replay_mark present = {history->marks, NULL, history->last};
    uint32_t places = 0;
    for (size_t i = 0; i < history->entries.count; i++)
        history->entries.items[i].followers = 0;
    for (const struct replay_mark *mark = &present; mark; mark = mark->next, places++) {
        struct replay_entry *last = find(history, mark->last);
        if (last) last->followers++;
    }
    for (size_t i = history->entries.count; i-- > 0;) {
        struct replay_entry *previous = find_previous(history, &history->entries.items[i]);
        if (previous) previous->followers += history->entries.items[i].followers;
    }
    return places;
}

static bool is_needed(const struct replay_entry *entry, uint32_t places) {
    return !is_settled(entry) || (entry->followers > 0 && entry->followers < places);
}

/* If more than `room` are needed, the oldest go too, and enough of them to make the next collection rare. */
static void collect(salvo_world *world, size_t room) {
    struct replay_history *history = &world->replay;
    lua_State *L = world->engine->L;
    match_repeats(history);
    uint32_t places = count_followers(history);
    size_t needed = 0, kept = 0;
    for (size_t i = 0; i < history->entries.count; i++)
        needed += is_needed(&history->entries.items[i], places);
    size_t excess = needed > room ? needed - (room - room / 4) : 0;
    script_world_push_field(L, world, WORLD_REPLAY_EXTRAS);
    for (size_t i = 0; i < history->entries.count; i++) {
        const struct replay_entry *entry = &history->entries.items[i];
        if (is_needed(entry, places)) {
            if (excess == 0) {
                history->entries.items[kept++] = *entry;
                continue;
            }
            excess--;
            history->has_gaps |= !is_settled(entry);
        }
        if (entry->extras) luaL_unref(L, lua_gettop(L), entry->extras);
        if (entry->name) luaL_unref(L, lua_gettop(L), entry->name);
    }
    lua_pop(L, 1);
    history->entries.count = kept;
    history->settled = 0;
    skip_settled(history);
}

static void free_arrays(const salvo_allocator *allocator, struct replay_history *history) {
    array_free(allocator, &history->entries);
    array_free(allocator, &history->candidates);
    array_free(allocator, &history->listed);
    array_free(allocator, &history->listed_entries);
    history->collect_at = 0;
}

void replay_free(salvo_world *world) {
    while (world->replay.marks)
        replay_drop_mark(world->replay.marks);
    free_arrays(&world->engine->def.allocator, &world->replay);
}

/* ---- Steps ---- */

struct recording {
    salvo_world *world;
    size_t first;
};

/* An event's payload, and an error's report, are let go two steps later. */
static salvo_status keep_extras(lua_State *L, void *context) {
    const struct recording *recording = context;
    salvo_world *world = recording->world;
    script_world_push(L, world);
    if (lua_getiuservalue(L, -1, WORLD_REPLAY_EXTRAS) == LUA_TNIL) {
        lua_newtable(L);
        lua_copy(L, -1, -2);
        lua_setiuservalue(L, -3, WORLD_REPLAY_EXTRAS);
    }
    int kept = lua_gettop(L);
    for (size_t i = recording->first; i < world->replay.entries.count; i++) {
        struct replay_entry *entry = &world->replay.entries.items[i];
        if (!event_has_extras(&entry->event)) continue;
        push_event_extras(L, world, &entry->event);
        if (lua_istable(L, -1)) entry->extras = luaL_ref(L, kept);
        if (entry->event.name) {
            entry->event.name = lua_pushstring(L, entry->event.name);
            entry->name = luaL_ref(L, kept);
        }
        lua_settop(L, kept);
    }
    return SALVO_OK;
}

static bool make_room(salvo_world *world, size_t count) {
    struct replay_history *history = &world->replay;
    const salvo_allocator *allocator = &world->engine->def.allocator;
    size_t limit = world_settings(world->sim)->max_replay_events;
    if (count > limit) return false;
    if (history->entries.count + count > history->collect_at) {
        collect(world, limit - count);
        size_t later = 2 * (history->entries.count + count) + FIRST_COLLECTION;
        history->collect_at = later < limit ? later : limit;
    }
    return array_reserve(allocator, &history->entries, history->entries.count + count) &&
           array_reserve(allocator, &history->candidates, history->entries.count + count);
}

static bool record(salvo_world *world, salvo_events events) {
    struct replay_history *history = &world->replay;
    if (!make_room(world, events.count)) return false;
    struct recording recording = {world, history->entries.count};
    bool may_repeat = history->settled < history->entries.count, has_extras = false;
    for (size_t i = 0; i < events.count; i++) {
        struct replay_entry *entry = &history->entries.items[history->entries.count++];
        *entry = (struct replay_entry){.event = *salvo_event_at(events, i),
                                       .serial = ++history->serials,
                                       .previous = history->last,
                                       .step_end = history->now,
                                       .has_happened = true,
                                       .is_told = !history->is_replaying,
                                       .is_unmatched = may_repeat};
        history->last = entry->serial;
        has_extras |= event_has_extras(&entry->event);
    }
    skip_settled(history);
    return !has_extras || call_protected(world->engine, keep_extras, &recording, 0) == SALVO_OK;
}

void replay_note_step(salvo_world *world) {
    struct replay_history *history = &world->replay;
    if (history->suspensions > 0) return;
    withdraw_answer(history);
    double start = history->now.time;
    history->now = position_of(world);
    bool is_further = is_after(history->now, history->furthest);
    history->is_replaying = !is_further || start < history->furthest.time - INSTANT;
    if (is_further) history->furthest = history->now;

    if (!history->marks && !history->is_replaying && history->settled == history->entries.count) {
        forget_all(world);
        free_arrays(&world->engine->def.allocator, history);
        history->is_open = false;
        return;
    }
    salvo_events events = world_events(world->sim);
    if (events.count == 0 || record(world, events)) return;
    forget_all(world);
    history->has_gaps |= history->is_replaying;
    /* A serial with no entry, so that a restore across this step finds the gap. */
    history->last = ++history->serials;
}

/* ---- Snapshots ---- */

void replay_drop_mark(struct replay_mark *mark) {
    if (!mark->link) return;
    *mark->link = mark->next;
    if (mark->next) mark->next->link = mark->link;
    *mark = (struct replay_mark){0};
}

void replay_note_snapshot(salvo_world *world, struct replay_mark *mark) {
    struct replay_history *history = &world->replay;
    replay_drop_mark(mark);
    if (history->suspensions > 0 || world_settings(world->sim)->max_replay_events == 0) return;
    if (!history->is_open) history->now = history->furthest = position_of(world);
    history->is_open = true;
    *mark = (struct replay_mark){history->marks, &history->marks, history->last};
    if (mark->next) mark->next->link = &mark->next;
    history->marks = mark;
}

/* Walks back from the world's place and the mark's to where they meet. True if that is at the mark. */
static bool move_to(struct replay_history *history, const struct replay_mark *mark) {
    uint64_t left = history->last, entered = mark->last;
    while (left != entered) {
        uint64_t *later = left > entered ? &left : &entered;
        struct replay_entry *entry = find(history, *later);
        if (!entry) {
            history->has_gaps = true;
            break;
        }
        entry->has_happened = later == &entered;
        entry->lost_ids = 0;
        /* An error is told only once, and no replay takes it back. */
        if (entry->event.type == SALVO_EVENT_ERROR && entry->is_told) entry->is_told = entry->has_happened;
        size_t index = (size_t)(entry - history->entries.items);
        if (index < history->settled) history->settled = index;
        *later = entry->previous;
    }
    history->last = mark->last;
    return entered == mark->last;
}

static bool is_alive(const salvo_world *world, salvo_id id) {
    if (id_kind(id) != ID_SCRIPTED)
        return body_is_alive(world->sim, id) || projectile_is_alive(world->sim, id);
    const struct handle *handle = handle_find(world, id);
    return handle && !handle->is_released;
}

/* Ids that were handed out after the snapshot will be handed out again. */
static void note_lost_ids(salvo_world *world, bool went_straight_back) {
    struct replay_history *history = &world->replay;
    for (size_t i = history->settled; i < history->entries.count; i++) {
        struct replay_entry *entry = &history->entries.items[i];
        if (!is_in_doubt(entry)) continue;
        if (!went_straight_back)
            entry->lost_ids = EVENT_ID_PROJECTILE | EVENT_ID_BODY | EVENT_ID_SOURCE | EVENT_ID_WEAPON;
        if (!is_alive(world, entry->event.projectile)) entry->lost_ids |= EVENT_ID_PROJECTILE;
        if (!is_alive(world, entry->event.body)) entry->lost_ids |= EVENT_ID_BODY;
        if (!is_alive(world, entry->event.source)) entry->lost_ids |= EVENT_ID_SOURCE;
        if (!is_alive(world, entry->event.weapon)) entry->lost_ids |= EVENT_ID_WEAPON;
    }
}

static void give_up_telling(struct replay_history *history) {
    for (; history->settled < history->entries.count; history->settled++) {
        struct replay_entry *entry = &history->entries.items[history->settled];
        history->has_gaps |= !is_settled(entry);
        entry->is_told = entry->has_happened;
    }
    history->unread_restores = 0;
}

void replay_note_restore(salvo_world *world, const struct replay_mark *mark) {
    struct replay_history *history = &world->replay;
    if (history->suspensions > 0) return;
    withdraw_answer(history);
    history->now = position_of(world);
    history->is_replaying = history->is_open;
    if (!mark->link) {
        forget_all(world);
        history->has_gaps = true;
        history->last = ++history->serials;
        return;
    }
    match_repeats(history);
    if (history->unread_restores == MAX_UNREAD_RESTORES) give_up_telling(history);
    history->unread_restores++;
    note_lost_ids(world, move_to(history, mark));
}

void replay_suspend(salvo_world *world) {
    world->replay.suspensions++;
}

void replay_resume(salvo_world *world) {
    ASSERT(world->replay.suspensions > 0);
    world->replay.suspensions--;
}

/* ---- Telling the host ---- */

static void list_changed(struct replay_history *history, bool has_happened) {
    for (size_t i = history->settled; i < history->entries.count; i++) {
        const struct replay_entry *entry = &history->entries.items[i];
        if (is_settled(entry) || entry->has_happened != has_happened) continue;
        /* The replay may yet come to it. */
        if (!has_happened && is_after(entry->step_end, history->now)) continue;
        history->listed.items[history->listed.count++] = entry->event;
        history->listed_entries.items[history->listed_entries.count++] = (uint32_t)i;
    }
}

salvo_status replay_list(salvo_world *world) {
    struct replay_history *history = &world->replay;
    const salvo_allocator *allocator = &world->engine->def.allocator;
    withdraw_answer(history);
    match_repeats(history);
    size_t most = 0;
    for (size_t i = history->settled; i < history->entries.count; i++)
        most += !is_settled(&history->entries.items[i]);
    if (!array_reserve(allocator, &history->listed, most) ||
        !array_reserve(allocator, &history->listed_entries, most))
        return error_out_of_memory(&world->engine->catalog.error);
    list_changed(history, false);
    size_t cancelled = history->listed.count;
    list_changed(history, true);
    size_t added = history->listed.count - cancelled;
    history->answer = (salvo_replay){
        .cancelled = {history->listed.items, cancelled, sizeof(salvo_event)},
        .added = {added ? history->listed.items + cancelled : NULL, added, sizeof(salvo_event)},
        .is_complete = !history->has_gaps};
    return SALVO_OK;
}

void replay_confirm(salvo_world *world) {
    struct replay_history *history = &world->replay;
    for (size_t i = 0; i < history->listed_entries.count; i++) {
        struct replay_entry *entry = &history->entries.items[history->listed_entries.items[i]];
        entry->is_told = entry->has_happened;
    }
    skip_settled(history);
    history->unread_restores = 0;
    if (!history->is_open || !is_after(history->furthest, history->now)) history->has_gaps = false;
}

static const struct replay_entry *listed_entry(const salvo_world *world, size_t index) {
    return &world->replay.entries.items[world->replay.listed_entries.items[index]];
}

void replay_push_extras(lua_State *L, salvo_world *world, size_t index) {
    int extras = listed_entry(world, index)->extras;
    if (!extras) {
        lua_pushnil(L);
        return;
    }
    script_world_push_field(L, world, WORLD_REPLAY_EXTRAS);
    lua_rawgeti(L, -1, extras);
    lua_replace(L, -2);
}

void replay_push_event(lua_State *L, salvo_world *world, size_t index) {
    struct replay_entry entry = *listed_entry(world, index);
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    replay_push_extras(L, world, index);
    push_event_over_extras(L, world, &entry.event, entry.lost_ids);
}
