/* Shorthand for describing a field, where `archive` is in scope. Each names it as a script or a reader of a
 * diff would. */
#ifndef SALVO_SIM_SAVE_FIELDS_H
#define SALVO_SIM_SAVE_FIELDS_H

#include "sim/save/references.h"
#define FLAG(name, field) ((field) = archive_flag(archive, name, field))
#define INTEGER(name, field, most) ((field) = archive_integer(archive, name, field, most))
#define NUMBER(name, field, low, high) ((field) = archive_number(archive, name, field, low, high))
#define AMOUNT(name, field) NUMBER(name, field, -LARGEST_SAVED, LARGEST_SAVED)
#define VECTOR(name, field) ((field) = archive_vector(archive, name, field, LARGEST_SAVED))
#define ROTATION(name, field) ((field) = archive_rotation(archive, name, field))
#define NAME(name, field) ((field) = archive_name(archive, name, field))
#define TEXT(name, field) ((field) = archive_text(archive, name, field))

/* Of a hit or an event. It follows from the point, so a hash leaves it out. */
#define TRIANGLE(hit)                                                                                        \
    (archive_has(archive, 2) && archive_stores(archive) && FLAG("having a triangle", (hit)->has_triangle)    \
         ? (void)INTEGER("triangle", (hit)->triangle, UINT32_MAX)                                            \
         : (void)0)

/* The slot of a timer, or 0. */
#define TIMER_SLOT(name, field)                                                                              \
    INTEGER(name, field, world->state.timers.pool.count - (world->state.timers.pool.count > 0))
/* Serials share a word with an event's rank. */
#define MOST_SERIALS ((uint64_t)1 << 59)

#endif
