/* Any sequence of calls, with scripts that do anything, must leave the engine sound and leak nothing. The
 * scripts in tests/fuzz/scripts take their own choices from the same bytes. SALVO_FUZZ_LOG=1 shows errors.
 *
 * Making an engine and loading its scripts costs as much as thousands of calls. So most inputs start from one
 * of a few games, whose memory is put back as it was saved. No input depends on an earlier one. */
#include "api_session.h"
#include "arena.h"
#include "base/random.h"

int LLVMFuzzerInitialize(int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

/* An input's first byte is its kind. The second chooses the game, and the rest choose the calls. */
enum kind {
    KIND_BRIEF,    /* A few calls in a saved game. */
    KIND_LONG,     /* Many calls, with reloads, in a saved game. */
    KIND_OWN_GAME, /* The same in an engine of its own, on the ordinary heap. */
    KINDS
};

enum {
    HEADER_BYTES = 2,
    BRIEF_BYTES = 80,
    LONG_BYTES = 1500,
    GAMES = 32,
    /* One input in so many. */
    LONG_EVERY = 40,
    OWN_GAME_EVERY = 400,
    FINISH_EVERY = 16
};

/* The saved engines point at it. */
static struct session session;

static struct game {
    struct session session;
    struct arena_image image;
} games[GAMES];

/* Destroying an engine costs more than a brief input, so while fuzzing only some do. An input that is read
 * from a file always does, and `make fuzz` ends by reading all that it kept. */
static bool may_skip_finish;

static void fill(uint8_t *bytes, size_t size, uint64_t *random) {
    for (size_t index = 0; index < size; index++)
        bytes[index] = (uint8_t)random_next(random);
}

static void feed(const uint8_t *bytes, size_t size) {
    session.bytes = bytes;
    session.left = size;
}

/* Plays a little, so that even a brief input finds bodies, weapons and projectiles. False if it lacks a
 * world. */
static bool start_game(uint64_t *random) {
    uint8_t bytes[400];
    fill(bytes, sizeof bytes, random);
    session = (struct session){.bytes = bytes, .left = sizeof bytes};
    session_start(&session);
    fill(bytes, sizeof bytes, random);
    feed(bytes, sizeof bytes);
    session.is_brief = true;
    session_play(&session);
    feed(NULL, 0);
    /* A collection that is nearly due would be paid for by every input. One refusal makes Lua do it now. */
    session.allocations_until_failure = 1;
    return succeeded(&session, salvo_load_string(session.engine, "", "collect")) && session.worlds[0] &&
           session.worlds[1] && session.bytes_held < 2 << 20;
}

int LLVMFuzzerInitialize(int *count, char ***arguments) {
    (void)count, (void)arguments;
    for (size_t number = 0; number < GAMES; number++) {
        uint64_t random = random_mix(number);
        for (int tries = 0; !games[number].image.bytes; tries++) {
            require(tries < 100, "a game can be started");
            arena_start(ARENA_COMPACT);
            if (start_game(&random)) games[number] = (struct game){session, arena_save()};
            session_finish(&session);
        }
    }
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    uint64_t random = random_mix(seed);
    enum kind kind = random_next(&random) % OWN_GAME_EVERY == 0 ? KIND_OWN_GAME
                     : random_next(&random) % LONG_EVERY == 0   ? KIND_LONG
                                                                : KIND_BRIEF;
    size_t most = kind == KIND_BRIEF ? BRIEF_BYTES : LONG_BYTES;
    if (most > max_size) most = max_size;
    size = LLVMFuzzerMutate(data, size < most ? size : most, most);
    if (kind != KIND_BRIEF && size <= BRIEF_BYTES) {
        fill(data + size, most - size, &random);
        size = most;
    }
    data[0] = (uint8_t)kind;
    may_skip_finish = kind == KIND_BRIEF && random_next(&random) % FINISH_EVERY != 0;
    return size;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < HEADER_BYTES) return 0;
    enum kind kind = (enum kind)(data[0] % KINDS);
    if (kind == KIND_OWN_GAME) {
        arena_start(ARENA_OFF);
        session = (struct session){0};
    } else {
        const struct game *game = &games[data[1] % GAMES];
        arena_restore(&game->image);
        session = game->session;
    }
    session.is_brief = kind == KIND_BRIEF;
    feed(data + HEADER_BYTES, size - HEADER_BYTES);
    if (kind == KIND_OWN_GAME) session_start(&session);
    session_play(&session);
    if (!may_skip_finish || arena_has_spilled()) session_finish(&session);
    return 0;
}
