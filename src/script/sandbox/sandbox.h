/* The engine's own Lua state, in which a buggy script cannot hang, crash or exhaust the game. */
#ifndef SALVO_SCRIPT_SANDBOX_SANDBOX_H
#define SALVO_SCRIPT_SANDBOX_SANDBOX_H

#include "salvo.h"

#include <lua.h>

/* What the libraries need from the engine. It must outlive the state. */
struct sandbox_host {
    void *context;
    /* The next 64 bits from the stream of the object whose callback is running. */
    uint64_t (*random)(void *context);
    void (*print)(void *context, const char *line);
};

/* `pairs` takes a table or userdata as a handle if its metatable has this field: a C function that takes the
 * value and returns the integer or string to order it by. Other objects follow in order of creation. */
#define SANDBOX_ORDER_FIELD "__order"

struct sandbox;

/* A state whose globals are the allowed libraries, without `require`. NULL if memory runs out. C adds
 * globals with lua_setglobal; scripts can assign none. */
struct sandbox *sandbox_create(const salvo_allocator *allocator, size_t max_bytes,
                               const struct sandbox_host *host);
void sandbox_destroy(struct sandbox *sandbox);
lua_State *sandbox_state(const struct sandbox *sandbox);

/* Starts a budget for what now runs on `thread`. Once it is spent, or memory runs out, no pcall in a script
 * can keep the script going. The setting's name is for the message. Neither call raises or allocates.
 * Budgets do not nest: arming again starts afresh, and one disarm ends it. */
void sandbox_arm(struct sandbox *sandbox, lua_State *thread, uint64_t instructions, const char *setting);
void sandbox_disarm(struct sandbox *sandbox);
/* Whether the running budget is spent. */
bool sandbox_expired(const struct sandbox *sandbox);
/* Charges work done in C to the running budget, and raises if that spends it. Free with no budget running. */
void sandbox_charge(struct sandbox *sandbox, lua_State *L, uint64_t instructions);

/* The same for one piece of work of any size. It costs at most half of the budget, so that a single large
 * request is allowed and a loop of them is not. It never raises: the script's next instruction does. */
void sandbox_spend_on_request(struct sandbox *sandbox, uint64_t instructions);

/* Memory is counted by who allocated it, so that one script's hoard cannot starve the rest. The last eighth
 * of the limit is refused to any account that holds more than an eighth. Account 0, which is for loads and
 * the engine itself, is exempt. */
enum {
    SANDBOX_ACCOUNTS = 1024
};

/* What the engine reads and sets around every callback. */
struct sandbox_meter {
    uint64_t budget, remaining; /* Instructions. */
    unsigned account;
};
struct sandbox_meter *sandbox_meter(struct sandbox *sandbox);
/* Whether the account is being refused memory that others can have. */
bool sandbox_is_hoarding(const struct sandbox *sandbox, unsigned account);
/* Whether next to nothing is left for anyone. */
bool sandbox_is_full(const struct sandbox *sandbox);

/* Between these the thread is in the "C" locale, because Lua's own `<` and `..` follow the locale. They nest.
 * A budget implies them, and is cheaper to arm inside them. */
void sandbox_enter(struct sandbox *sandbox);
void sandbox_leave(struct sandbox *sandbox);
/* Puts the host's locale back, however deep those are nested, for a call of the host's code. If the result is
 * not 0, give it to sandbox_resume afterwards. */
unsigned sandbox_suspend(struct sandbox *sandbox);
void sandbox_resume(struct sandbox *sandbox, unsigned entries);

/* These three need a state that sandbox_create made. */
struct sandbox *sandbox_of(lua_State *L);
void charge_instructions(lua_State *L, uint64_t instructions);
/* Grows with each table, closure and userdata that is made. Zero for any other value. */
uint64_t creation_number(lua_State *L, int index);

#endif
