/* The worker's one pool of threads. The test's own thread works as number 0. */
#include "harness/device/vendors.h"
#include "harness/test/state.h"

#include <pthread.h>

struct job {
    struct test *test;
    int (*task)(void *context, size_t index, unsigned thread);
    void *context;
    size_t count;
    atomic_size_t next;
    atomic_bool stopped;
    size_t failed_index; /* this and `result` are under the pool's lock */
    int result;
};

static struct {
    pthread_mutex_t lock;
    pthread_cond_t work_offered, work_done;
    unsigned started;
    struct job *job;
    unsigned wanted, busy; /* helpers; each takes `wanted` as its thread number */
} pool = { .lock = PTHREAD_MUTEX_INITIALIZER,
           .work_offered = PTHREAD_COND_INITIALIZER,
           .work_done = PTHREAD_COND_INITIALIZER };

static void work_on(struct job *job, unsigned thread)
{
    restore_arithmetic();
    while (!atomic_load(&job->stopped)) {
        size_t index = atomic_fetch_add(&job->next, 1);
        if (index >= job->count)
            return;
        int result = job->task(job->context, index, thread);
        test_alive(job->test);
        if (!result)
            continue;
        atomic_store(&job->stopped, true);
        pthread_mutex_lock(&pool.lock);
        if (!job->result || index < job->failed_index) {
            job->result = result;
            job->failed_index = index;
        }
        pthread_mutex_unlock(&pool.lock);
    }
}

static void *help_for_ever(void *unused)
{
    pthread_mutex_lock(&pool.lock);
    for (;;) {
        while (!pool.wanted)
            pthread_cond_wait(&pool.work_offered, &pool.lock);
        unsigned thread = pool.wanted--;
        struct job *job = pool.job;
        pool.busy++;
        pthread_mutex_unlock(&pool.lock);
        work_on(job, thread);
        pthread_mutex_lock(&pool.lock);
        if (--pool.busy == 0)
            pthread_cond_signal(&pool.work_done);
    }
    return unused;
}

static void grow_pool(unsigned helpers)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_attr_setstacksize(&attributes, 8 << 20); /* musl's default is too small for a driver's compiler */
    pthread_t thread;
    while (pool.started < helpers && pthread_create(&thread, &attributes, help_for_ever, NULL) == 0)
        pool.started++;
    pthread_attr_destroy(&attributes);
}

int test_parallel(struct test *t, size_t count, int (*task)(void *context, size_t index, unsigned thread),
                  void *context)
{
    struct job job = { .test = t, .task = task, .context = context, .count = count };
    unsigned helpers = count ? (unsigned)MIN(test_threads(t), count) - 1 : 0;
    grow_pool(helpers);

    pthread_mutex_lock(&pool.lock);
    pool.job = &job;
    pool.wanted = helpers;
    pthread_cond_broadcast(&pool.work_offered);
    pthread_mutex_unlock(&pool.lock);

    trace_search(true);
    work_on(&job, 0);
    trace_search(false);

    pthread_mutex_lock(&pool.lock);
    pool.wanted = 0;
    while (pool.busy)
        pthread_cond_wait(&pool.work_done, &pool.lock);
    pool.job = NULL;
    pthread_mutex_unlock(&pool.lock);
    return job.result;
}

const char *const *test_fresh_command(struct test *t)
{
    char *vendors = vendors_folder_make(t->session->library);
    test_defer(t, vendors_folder_remove, vendors);
    const char *const command[] = { "clvet", "fresh", t->definition->name, vendors ? vendors : "", NULL };
    return memcpy(test_alloc(t, sizeof command), command, sizeof command);
}
