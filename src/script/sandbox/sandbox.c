/* The state and its two limits: bytes and instructions. */

#include "script/sandbox/sandbox.h"

#include "base/memory.h"
#include "base/system.h"
#include "script/sandbox/environment.h"
#include "script/sandbox/libraries.h"
#include "script/sandbox/spare_blocks.h"

#include <string.h>

enum {
    /* The hook runs this often, so a budget is overrun by at most as much. */
    SLICE_INSTRUCTIONS = 1000,
    /* A collection visits about this much memory in the time of one instruction. */
    COLLECTED_BYTES_PER_INSTRUCTION = 16,
    /* Garbage counts too, and may be as much as what is alive: 5 MB for 10,000 scripted projectiles. */
    MAX_GENERATIONAL_BYTES = 12 << 20
};

struct sandbox {
    salvo_allocator allocator;
    lua_State *state;
    size_t bytes, max_bytes;
    size_t reserve_start; /* Up to this many bytes, every account gets what it asks for. */
    size_t account_bytes[SANDBOX_ACCOUNTS];
    uint64_t allocated_since_refusal;
    struct spare_blocks spare;
    uint64_t objects_created;
    bool is_generational;

    lua_State *armed_thread; /* NULL while no budget runs. */
    struct sandbox_meter meter;
    const char *setting;
    bool expired;
    bool starved; /* What spent the budget was a collection for memory that is not there. */

    struct system_locale locale;
    unsigned entries;
};

struct sandbox *sandbox_of(lua_State *L) {
    void *sandbox;
    lua_getallocf(L, &sandbox);
    return sandbox;
}

/* The generational collector is the faster with short-lived vectors, but its major collections stop
 * everything for as long as the whole heap takes. So a large heap gets the incremental one, at its gentlest
 * pace that keeps up. */
static void choose_collector(struct sandbox *sandbox) {
    enum {
        PAUSE_PERCENT = 200,
        STEP_MULTIPLIER = 1,
        STEP_BYTES_LOG2 = 13
    };
    if (sandbox->bytes <= MAX_GENERATIONAL_BYTES || !sandbox->is_generational) return;
    sandbox->is_generational = false;
    lua_gc(sandbox->state, LUA_GCINC, PAUSE_PERCENT, STEP_MULTIPLIER, STEP_BYTES_LOG2);
}

/* ---- The budget ---- */

static void count_instructions(lua_State *L, lua_Debug *event);

static void spend(struct sandbox *sandbox, uint64_t instructions) {
    if (instructions < sandbox->meter.remaining) {
        sandbox->meter.remaining -= instructions;
    } else if (sandbox->armed_thread && !sandbox->expired) {
        sandbox->meter.remaining = 0;
        sandbox->expired = true;
        /* Every further instruction raises again, whatever catches the error. */
        lua_sethook(sandbox->armed_thread, count_instructions, LUA_MASKCOUNT, 1);
    }
}

static void raise_expiry(const struct sandbox *sandbox, lua_State *L) {
    lua_Debug frame;
    int level = 0;
    while (lua_getstack(L, level, &frame) && lua_getinfo(L, "l", &frame) && frame.currentline < 0)
        level++;
    luaL_checkstack(L, 2, NULL);
    luaL_where(L, level);
    if (sandbox->starved)
        lua_pushliteral(L, "out of memory; does a script keep more than max_script_bytes?");
    else
        lua_pushfstring(L,
                        "the script ran past its budget of %I instructions (%s); is there an endless loop?",
                        (lua_Integer)sandbox->meter.budget, sandbox->setting);
    lua_concat(L, 2);
    lua_error(L);
}

void sandbox_charge(struct sandbox *sandbox, lua_State *L, uint64_t instructions) {
    spend(sandbox, instructions);
    if (sandbox->expired) raise_expiry(sandbox, L);
}

void sandbox_spend_on_request(struct sandbox *sandbox, uint64_t instructions) {
    uint64_t most = sandbox->meter.budget / 2;
    spend(sandbox, instructions < most ? instructions : most);
}

struct sandbox_meter *sandbox_meter(struct sandbox *sandbox) {
    return &sandbox->meter;
}

void charge_instructions(lua_State *L, uint64_t instructions) {
    sandbox_charge(sandbox_of(L), L, instructions);
}

static void count_instructions(lua_State *L, lua_Debug *event) {
    (void)event;
    charge_instructions(L, (uint64_t)lua_gethookcount(L));
}

void sandbox_enter(struct sandbox *sandbox) {
    if (sandbox->entries++ == 0) system_locale_enter(&sandbox->locale);
}

void sandbox_leave(struct sandbox *sandbox) {
    if (--sandbox->entries == 0) system_locale_leave(&sandbox->locale);
}

unsigned sandbox_suspend(struct sandbox *sandbox) {
    unsigned entries = sandbox->entries;
    if (entries > 0) system_locale_leave(&sandbox->locale);
    sandbox->entries = 0;
    return entries;
}

void sandbox_resume(struct sandbox *sandbox, unsigned entries) {
    sandbox_enter(sandbox);
    sandbox->entries = entries;
}

void sandbox_arm(struct sandbox *sandbox, lua_State *thread, uint64_t instructions, const char *setting) {
    if (sandbox->armed_thread) sandbox_disarm(sandbox);
    sandbox_enter(sandbox);
    choose_collector(sandbox);
    sandbox->armed_thread = thread;
    sandbox->meter.budget = sandbox->meter.remaining = instructions;
    sandbox->setting = setting;
    int slice = instructions < SLICE_INSTRUCTIONS ? (int)instructions + 1 : SLICE_INSTRUCTIONS;
    lua_sethook(thread, count_instructions, LUA_MASKCOUNT, slice);
}

void sandbox_disarm(struct sandbox *sandbox) {
    if (!sandbox->armed_thread) return;
    lua_sethook(sandbox->armed_thread, NULL, 0, 0);
    sandbox->armed_thread = NULL;
    sandbox->expired = sandbox->starved = false;
    sandbox_leave(sandbox);
}

bool sandbox_expired(const struct sandbox *sandbox) {
    return sandbox->expired;
}

/* ---- Memory ----
 *
 * Each block follows a stamp, whose top bits are its account. That of a table, closure or userdata also holds
 * its creation number, which orders it in `pairs` where its address would differ between runs. Lua tells
 * where a userdata ends but not where it starts, so its stamp is repeated behind it. */

typedef uint64_t stamp;

enum {
    STAMP_REPEATED = 1,
    ACCOUNT_SHIFT = 54,
    /* The reserve, and the most that an account may hold to use it, are the limit divided by this. */
    RESERVE_DIVISOR = 8
};
_Static_assert(SANDBOX_ACCOUNTS == 1 << (64 - ACCOUNT_SHIFT), "a stamp holds any account");

static stamp without_account(stamp mark) {
    return mark & (((stamp)1 << ACCOUNT_SHIFT) - 1);
}

static size_t stamped_size(size_t size, stamp mark) {
    return size + (mark & STAMP_REPEATED ? 2 : 1) * sizeof(stamp);
}

static stamp read_stamp(const void *address) {
    stamp mark;
    memcpy(&mark, address, sizeof mark);
    return mark;
}

static stamp new_stamp(struct sandbox *sandbox, size_t type) {
    if (type != LUA_TTABLE && type != LUA_TFUNCTION && type != LUA_TUSERDATA) return 0;
    return ++sandbox->objects_created << 1 | (type == LUA_TUSERDATA ? STAMP_REPEATED : 0);
}

static bool is_light_function(lua_State *L, int index) {
    if (!lua_iscfunction(L, index)) return false;
    if (!lua_getupvalue(L, index, 1)) return true;
    lua_pop(L, 1);
    return false;
}

uint64_t creation_number(lua_State *L, int index) {
    const char *object = lua_topointer(L, index);
    int type = lua_type(L, index);
    if (type == LUA_TUSERDATA) return without_account(read_stamp(object + lua_rawlen(L, index))) >> 1;
    if (type == LUA_TTABLE || (type == LUA_TFUNCTION && !is_light_function(L, index)))
        return without_account(read_stamp(object - sizeof(stamp))) >> 1;
    return 0;
}

/* Lua answers a refusal with a full collection and tries again, which a script at the limit could make it do
 * for every allocation. So it is charged, unless much has been allocated since the last: then it is the
 * ordinary price of garbage, and the script that happens to set it off is not to blame. */
static void *refuse(struct sandbox *sandbox) {
    bool is_ordinary = sandbox->allocated_since_refusal >= sandbox->max_bytes / RESERVE_DIVISOR / 4;
    sandbox->allocated_since_refusal = 0;
    if (is_ordinary) return NULL;
    bool had_expired = sandbox->expired;
    spend(sandbox, sandbox->bytes / COLLECTED_BYTES_PER_INSTRUCTION);
    sandbox->starved |= sandbox->expired && !had_expired;
    return NULL;
}

static bool would_hoard(const struct sandbox *sandbox, unsigned account, size_t growth) {
    return sandbox->bytes + growth > sandbox->reserve_start && account != 0 &&
           sandbox->account_bytes[account] + growth > sandbox->max_bytes / RESERVE_DIVISOR;
}

bool sandbox_is_hoarding(const struct sandbox *sandbox, unsigned account) {
    return would_hoard(sandbox, account, sandbox->max_bytes / RESERVE_DIVISOR / 4);
}

bool sandbox_is_full(const struct sandbox *sandbox) {
    return sandbox->max_bytes - sandbox->bytes < sandbox->max_bytes / RESERVE_DIVISOR / 4;
}

/* A cycle of the collector frees about as much as stays alive. */
static size_t spare_room(const struct sandbox *sandbox) {
    size_t unused = sandbox->max_bytes - sandbox->bytes;
    return LEAST_SPARE_ROOM + (sandbox->bytes < unused ? sandbox->bytes : unused);
}

static void *resize_stamped(struct sandbox *sandbox, void *start, size_t old_bytes, size_t bytes) {
    const salvo_allocator *allocator = &sandbox->allocator;
    size_t room = spare_room(sandbox);
    if (bytes == 0 && spare_keep(&sandbox->spare, start, old_bytes, room)) return NULL;
    /* The room shrinks as the heap empties or nears its limit. */
    if (sandbox->spare.bytes > room + LEAST_SPARE_ROOM) spare_trim(&sandbox->spare, allocator, room);
    /* A resize draws on the spares too. If not, sizes that only come of resizing would pile up among them. */
    void *resized = spare_take(&sandbox->spare, bytes);
    if (resized && start) {
        memcpy(resized, start, old_bytes < bytes ? old_bytes : bytes);
        resize_stamped(sandbox, start, old_bytes, 0);
    }
    if (!resized) resized = allocator->resize(allocator->context, start, old_bytes, bytes);
    if (resized || bytes == 0 || sandbox->spare.bytes == 0) return resized;
    spare_trim(&sandbox->spare, allocator, 0);
    return allocator->resize(allocator->context, start, old_bytes, bytes);
}

static void free_block(struct sandbox *sandbox, char *start, size_t size) {
    stamp mark = read_stamp(start);
    size_t bytes = stamped_size(size, mark);
    resize_stamped(sandbox, start, bytes, 0);
    sandbox->bytes -= bytes;
    sandbox->account_bytes[mark >> ACCOUNT_SHIFT] -= bytes;
}

static void *resize_block(void *context, void *block, size_t size_or_type, size_t size) {
    struct sandbox *sandbox = context;
    char *start = block ? (char *)block - sizeof(stamp) : NULL;
    if (size == 0) {
        if (block) free_block(sandbox, start, size_or_type);
        return NULL;
    }
    stamp mark = block ? read_stamp(start) : new_stamp(sandbox, size_or_type);
    size_t old_bytes = block ? stamped_size(size_or_type, mark) : 0, bytes = stamped_size(size, mark);
    size_t growth = bytes > old_bytes ? bytes - old_bytes : 0;
    /* The collector shrinks blocks in anyone's callback, so only growth moves one to another account. */
    unsigned account = growth > 0 ? sandbox->meter.account : (unsigned)(mark >> ACCOUNT_SHIFT);
    if (bytes < size || growth > sandbox->max_bytes - sandbox->bytes ||
        (would_hoard(sandbox, account, growth) && growth > 0))
        return refuse(sandbox);

    start = resize_stamped(sandbox, start, old_bytes, bytes);
    if (!start) return refuse(sandbox);
    sandbox->bytes += bytes - old_bytes;
    sandbox->allocated_since_refusal += growth;
    sandbox->account_bytes[account] += bytes;
    if (block) sandbox->account_bytes[mark >> ACCOUNT_SHIFT] -= old_bytes;
    mark = without_account(mark) | (stamp)account << ACCOUNT_SHIFT;
    memcpy(start, &mark, sizeof mark);
    if (mark & STAMP_REPEATED) memcpy(start + sizeof mark + size, &mark, sizeof mark);
    spend(sandbox, growth / BYTES_PER_INSTRUCTION);
    return start + sizeof mark;
}

/* ---- The state ---- */

/* Lua makes the metatable of large buffers on first use. If memory ran out half way through that, every later
 * buffer would fail. */
static void prepare_buffers(lua_State *L) {
    luaL_Buffer buffer;
    luaL_buffinitsize(L, &buffer, sizeof buffer);
    luaL_pushresult(&buffer);
    lua_pop(L, 1);
}

static int open_libraries(lua_State *L) {
    prepare_buffers(L);
    open_environment(L, lua_touserdata(L, 1));
    lua_gc(L, LUA_GCGEN, 0, 0);
    sandbox_of(L)->is_generational = true;
    return 0;
}

static bool open_state(struct sandbox *sandbox, const struct sandbox_host *host) {
    if (!system_locale_init(&sandbox->locale)) return false;
    sandbox->state = lua_newstate(resize_block, sandbox);
    if (!sandbox->state) return false;
    lua_pushcfunction(sandbox->state, open_libraries);
    lua_pushlightuserdata(sandbox->state, (void *)host);
    return lua_pcall(sandbox->state, 1, 0, 0) == LUA_OK;
}

struct sandbox *sandbox_create(const salvo_allocator *allocator, size_t max_bytes,
                               const struct sandbox_host *host) {
    struct sandbox *sandbox = memory_new(allocator, 1, sizeof *sandbox);
    if (!sandbox) return NULL;
    sandbox->allocator = *allocator;
    sandbox->max_bytes = max_bytes;
    sandbox->reserve_start = max_bytes - max_bytes / RESERVE_DIVISOR;
    if (open_state(sandbox, host)) return sandbox;
    sandbox_destroy(sandbox);
    return NULL;
}

void sandbox_destroy(struct sandbox *sandbox) {
    if (!sandbox) return;
    sandbox_disarm(sandbox);
    if (sandbox->state) lua_close(sandbox->state);
    system_locale_free(&sandbox->locale);
    salvo_allocator allocator = sandbox->allocator;
    spare_trim(&sandbox->spare, &allocator, 0);
    memory_free(&allocator, sandbox, 1, sizeof *sandbox);
}

lua_State *sandbox_state(const struct sandbox *sandbox) {
    return sandbox->state;
}
