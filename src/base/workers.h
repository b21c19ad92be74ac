/* The built-in task system: a few threads that help the caller through a batch of tasks. */
#ifndef SALVO_BASE_WORKERS_H
#define SALVO_BASE_WORKERS_H

#include "base/error.h"

enum {
    MAX_THREADS = 256
};

/* `thread_count` includes the caller's, and is 2 or more. The allocator must outlive the threads. */
salvo_status workers_start(const salvo_allocator *allocator, uint32_t thread_count, salvo_task_system *tasks,
                           struct error *error);
/* Does nothing to a task system that is the host's. */
void workers_stop(salvo_task_system *tasks);

#endif
