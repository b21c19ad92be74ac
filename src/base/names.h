/* Interned text, so that simulation state holds small numbers instead of pointers. */
#ifndef SALVO_BASE_NAMES_H
#define SALVO_BASE_NAMES_H

#include "base/memory.h"

/* Zero is no name. */
typedef uint32_t name_id;

/* All zeros is an empty table. */
struct names {
    ARRAY(char *) texts;
    name_id *buckets;
    size_t bucket_count;
};

/* NULL gives no name. False if memory runs out. */
bool names_intern(const salvo_allocator *allocator, struct names *names, const char *text, name_id *name);
void names_free(const salvo_allocator *allocator, struct names *names);

/* Valid until the table is freed. NULL for no name. */
static inline const char *names_text(const struct names *names, name_id name) {
    return name ? names->texts.items[name - 1] : NULL;
}

/* FNV-1a. Ids depend on the order of first use; this does not. */
uint64_t names_hash(const char *text);

#endif
