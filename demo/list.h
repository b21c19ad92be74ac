/* Arrays that grow. What cannot be added for lack of memory is simply not drawn. */
#ifndef DEMO_LIST_H
#define DEMO_LIST_H

#include <stdbool.h>
#include <stddef.h>

#define LIST(type)                                                                                           \
    struct {                                                                                                 \
        type *items;                                                                                         \
        size_t count, capacity;                                                                              \
    }

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Gives the block back as it was if it cannot grow. */
void *list_grow(void *items, size_t *capacity, size_t wanted, size_t item_size);

#define list_reserve(list, wanted)                                                                           \
    ((wanted) <= (list)->capacity ||                                                                         \
     ((list)->items = list_grow((list)->items, &(list)->capacity, wanted, sizeof *(list)->items),            \
      (wanted) <= (list)->capacity))

#define list_add(list, item)                                                                                 \
    ((void)(list_reserve(list, (list)->count + 1) && ((list)->items[(list)->count++] = (item), true)))

#endif
