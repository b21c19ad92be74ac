/* One description of a structure's fields serves to write it, read it, hash it and list it for a diff:
 *
 *     body->health = archive_number(archive, "health", body->health, 0, INFINITY);
 *
 * Each function gives its value back, or when reading, the one that it read. The first failure sticks. From
 * then on reads give a value that is in range, so a caller need check only before it relies on several
 * together. */
#ifndef SALVO_BASE_ARCHIVE_H
#define SALVO_BASE_ARCHIVE_H

#include "base/error.h"
#include "base/names.h"

/* Raise it with any change to what a released version stores, and keep reading the earlier ones. */
#define SAVE_VERSION 2

enum archive_mode {
    ARCHIVE_WRITE,
    ARCHIVE_READ,
    ARCHIVE_HASH, /* It does not tell -0 from 0. */
    ARCHIVE_LIST  /* Hashes each object, and spells out the fields of one. */
};

struct archive_object {
    const char *kind, *name; /* The name may be NULL. */
    uint64_t id, hash;
};

struct archive_line {
    const char *field;
    char value[112];
};

/* Set the first four, and the rest to zero or as the mode needs. */
struct archive {
    enum archive_mode mode;
    const salvo_allocator *allocator;
    struct names *names;
    struct error *error;
    salvo_status status;

    ARRAY(uint8_t) written;
    const uint8_t *next, *end; /* What is left to read. */
    unsigned old_version;      /* Of a save in an earlier format, or 0. */
    size_t memory_left;        /* That reading may still claim. */
    uint64_t hash;
    ARRAY(struct archive_object) objects;
    size_t listed_object; /* Counted from 1. */
    ARRAY(struct archive_line) lines;
};

void archive_free(struct archive *archive);

static inline bool archive_reads(const struct archive *archive) {
    return archive->mode == ARCHIVE_READ;
}

/* Whether it moves bytes. What is needed to rebuild a state, but is no part of it, is left out otherwise. */
static inline bool archive_stores(const struct archive *archive) {
    return archive->mode <= ARCHIVE_READ;
}

/* Whether it has the fields that came with this format. Those that an older save lacks keep their defaults.
 */
static inline bool archive_has(const struct archive *archive, unsigned version) {
    return archive->old_version == 0 || archive->old_version >= version;
}

static inline bool archive_is_ok(const struct archive *archive) {
    return archive->status == SALVO_OK;
}

/* These three return whether all is still well. The first takes a status whose message is in the error. The
 * second fails with "the save is damaged" and `what`. */
bool archive_try(struct archive *archive, salvo_status status);
bool archive_require(struct archive *archive, bool condition, const char *what);
bool archive_require_memory(struct archive *archive, bool was_allocated);

/* The fields that follow belong to this object. It only labels them: the id is not stored. */
void archive_begin_object(struct archive *archive, const char *kind, uint64_t id, const char *name);

bool archive_flag(struct archive *archive, const char *field, bool value);
uint64_t archive_integer(struct archive *archive, const char *field, uint64_t value, uint64_t most);
/* The length of a list whose items each take a byte or more here, and `item_size` in memory. */
size_t archive_count(struct archive *archive, const char *field, size_t count, size_t item_size);
/* Counts memory that reading is about to take, and fails beyond the limit. */
bool archive_claim(struct archive *archive, const char *field, size_t count, size_t item_size);
double archive_number(struct archive *archive, const char *field, double value, double low, double high);
/* Any bits, NaN included. */
double archive_any_number(struct archive *archive, const char *field, double value);
/* No coordinate is beyond `most`. */
salvo_vec3 archive_vector(struct archive *archive, const char *field, salvo_vec3 value, double most);
/* Of about length 1, or all zeros. */
salvo_quat archive_rotation(struct archive *archive, const char *field, salvo_quat value);
/* What is read points into the input. */
const char *archive_bytes(struct archive *archive, const char *field, const char *bytes, size_t *length);
/* What is read is interned. A text may be NULL. */
name_id archive_name(struct archive *archive, const char *field, name_id name);
const char *archive_text(struct archive *archive, const char *field, const char *text);

uint64_t archive_hash_bytes(const void *bytes, size_t length);
/* In the fewest digits that tell it from its neighbours, in any locale. */
void archive_spell_number(char text[32], double value);

#endif
