#include "base/workers.h"

#include "base/float_mode.h"
#include "base/memory.h"

#include <pthread.h>
#include <stdatomic.h>

struct batch {
    void (*task)(void *data, size_t index);
    void *data;
    size_t count;
    atomic_size_t next;
};

struct workers {
    const salvo_allocator *allocator;
    pthread_mutex_t lock;
    pthread_cond_t posted, left;
    struct batch *batch; /* NULL unless there is work to join. */
    uint64_t batches;
    size_t busy;
    bool stopping;
    size_t thread_count;
    pthread_t threads[MAX_THREADS];
};

static void work_through(struct batch *batch) {
    for (size_t index;
         (index = atomic_fetch_add_explicit(&batch->next, 1, memory_order_relaxed)) < batch->count;)
        batch->task(batch->data, index);
}

static void *serve(void *context) {
    struct workers *workers = context;
    uint64_t joined = 0;
    float_mode_set_default(); /* A new thread inherits the mode of the one that made it. */
    pthread_mutex_lock(&workers->lock);
    while (!workers->stopping) {
        struct batch *batch = workers->batch;
        if (!batch || joined == workers->batches) {
            pthread_cond_wait(&workers->posted, &workers->lock);
            continue;
        }
        joined = workers->batches;
        workers->busy++;
        pthread_mutex_unlock(&workers->lock);
        work_through(batch);
        pthread_mutex_lock(&workers->lock);
        if (--workers->busy == 0) pthread_cond_signal(&workers->left);
    }
    pthread_mutex_unlock(&workers->lock);
    return NULL;
}

/* The caller waits only for threads that joined in, so one that is slow to wake delays nothing. */
static void run_batch(void *context, void (*task)(void *data, size_t index), void *data, size_t count) {
    struct workers *workers = context;
    struct batch batch = {.task = task, .data = data, .count = count};
    atomic_init(&batch.next, 0);
    pthread_mutex_lock(&workers->lock);
    workers->batch = &batch;
    workers->batches++;
    pthread_mutex_unlock(&workers->lock);
    pthread_cond_broadcast(&workers->posted);
    work_through(&batch);

    pthread_mutex_lock(&workers->lock);
    workers->batch = NULL;
    while (workers->busy > 0)
        pthread_cond_wait(&workers->left, &workers->lock);
    pthread_mutex_unlock(&workers->lock);
}

salvo_status workers_start(const salvo_allocator *allocator, uint32_t thread_count, salvo_task_system *tasks,
                           struct error *error) {
    struct workers *workers = memory_new(allocator, 1, sizeof *workers);
    if (!workers) return error_out_of_memory(error);
    workers->allocator = allocator;
    pthread_mutex_init(&workers->lock, NULL);
    pthread_cond_init(&workers->posted, NULL);
    pthread_cond_init(&workers->left, NULL);
    *tasks = (salvo_task_system){run_batch, workers};
    for (; workers->thread_count + 1 < thread_count; workers->thread_count++) {
        if (pthread_create(&workers->threads[workers->thread_count], NULL, serve, workers) == 0) continue;
        workers_stop(tasks);
        return error_set(error, SALVO_ERROR_LIMIT, "the system refused to start %u threads", thread_count);
    }
    return SALVO_OK;
}

void workers_stop(salvo_task_system *tasks) {
    if (tasks->run != run_batch) return;
    struct workers *workers = tasks->context;
    pthread_mutex_lock(&workers->lock);
    workers->stopping = true;
    pthread_mutex_unlock(&workers->lock);
    pthread_cond_broadcast(&workers->posted);
    for (size_t i = 0; i < workers->thread_count; i++)
        pthread_join(workers->threads[i], NULL);
    pthread_cond_destroy(&workers->left);
    pthread_cond_destroy(&workers->posted);
    pthread_mutex_destroy(&workers->lock);
    memory_free(workers->allocator, workers, 1, sizeof *workers);
    *tasks = (salvo_task_system){0};
}
