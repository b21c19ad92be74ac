#include "base/workers.h"

#include "base/float_mode.h"
#include "base/memory.h"
#include "base/system.h"

#include <stdatomic.h>

struct batch {
    void (*task)(void *data, size_t index);
    void *data;
    size_t count;
    atomic_size_t next;
};

struct workers {
    const salvo_allocator *allocator;
    system_lock lock;
    system_signal posted, left;
    struct batch *batch; /* NULL unless there is work to join. */
    uint64_t batches;
    size_t busy;
    bool stopping;
    size_t thread_count;
    struct system_thread threads[MAX_THREADS];
};

static void work_through(struct batch *batch) {
    for (size_t index;
         (index = atomic_fetch_add_explicit(&batch->next, 1, memory_order_relaxed)) < batch->count;)
        batch->task(batch->data, index);
}

static void serve(void *context) {
    struct workers *workers = context;
    uint64_t joined = 0;
    float_mode_set_default(); /* A new thread inherits the mode of the one that made it. */
    system_lock_take(&workers->lock);
    while (!workers->stopping) {
        struct batch *batch = workers->batch;
        if (!batch || joined == workers->batches) {
            system_signal_wait(&workers->posted, &workers->lock);
            continue;
        }
        joined = workers->batches;
        workers->busy++;
        system_lock_release(&workers->lock);
        work_through(batch);
        system_lock_take(&workers->lock);
        if (--workers->busy == 0) system_signal_wake_all(&workers->left);
    }
    system_lock_release(&workers->lock);
}

/* The caller waits only for threads that joined in, so one that is slow to wake delays nothing. */
static void run_batch(void *context, void (*task)(void *data, size_t index), void *data, size_t count) {
    struct workers *workers = context;
    struct batch batch = {.task = task, .data = data, .count = count};
    atomic_init(&batch.next, 0);
    system_lock_take(&workers->lock);
    workers->batch = &batch;
    workers->batches++;
    system_lock_release(&workers->lock);
    system_signal_wake_all(&workers->posted);
    work_through(&batch);

    system_lock_take(&workers->lock);
    workers->batch = NULL;
    while (workers->busy > 0)
        system_signal_wait(&workers->left, &workers->lock);
    system_lock_release(&workers->lock);
}

salvo_status workers_start(const salvo_allocator *allocator, uint32_t thread_count, salvo_task_system *tasks,
                           struct error *error) {
    struct workers *workers = memory_new(allocator, 1, sizeof *workers);
    if (!workers) return error_out_of_memory(error);
    workers->allocator = allocator;
    system_lock_init(&workers->lock);
    system_signal_init(&workers->posted);
    system_signal_init(&workers->left);
    *tasks = (salvo_task_system){run_batch, workers};
    for (; workers->thread_count + 1 < thread_count; workers->thread_count++) {
        struct system_thread *thread = &workers->threads[workers->thread_count];
        *thread = (struct system_thread){.run = serve, .context = workers};
        if (system_thread_start(thread)) continue;
        workers_stop(tasks);
        return error_set(error, SALVO_ERROR_LIMIT, "the system refused to start %u threads", thread_count);
    }
    return SALVO_OK;
}

void workers_stop(salvo_task_system *tasks) {
    if (tasks->run != run_batch) return;
    struct workers *workers = tasks->context;
    system_lock_take(&workers->lock);
    workers->stopping = true;
    system_lock_release(&workers->lock);
    system_signal_wake_all(&workers->posted);
    for (size_t i = 0; i < workers->thread_count; i++)
        system_thread_join(&workers->threads[i]);
    system_signal_free(&workers->left);
    system_signal_free(&workers->posted);
    system_lock_free(&workers->lock);
    memory_free(workers->allocator, workers, 1, sizeof *workers);
    *tasks = (salvo_task_system){0};
}
