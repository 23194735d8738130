#include "harness/test/bench_spot_check.h"

#include <stdatomic.h>
#include <string.h>

enum { WINDOW_SIZE = 64, KEPT_WINDOWS = 1024, WINDOWS_PER_LAUNCH = 4, HASHED_PIECE = 1 << 20 };

struct window {
    cl_mem buffer;
    size_t offset, size;
    unsigned char bytes[WINDOW_SIZE];
};

struct spot_check {
    size_t outputs;
    struct window kept[WORK_OUTPUTS][KEPT_WINDOWS];
    const struct window *poisoned[WORK_OUTPUTS * WINDOWS_PER_LAUNCH];
    struct random random; /* its own, so that the number of samples changes no input */
};

static size_t without_trailing_poison(const unsigned char *bytes, size_t size)
{
    while (size > WINDOW_SIZE && is_poison(bytes + size - WINDOW_SIZE, WINDOW_SIZE))
        size -= WINDOW_SIZE;
    while (size > 0 && bytes[size - 1] == POISON_BYTE)
        size--;
    return size;
}

/* Windows from all over the written part of a buffer. The first is at its very end. */
static void keep_windows(struct spot_check *spot_check, cl_mem buffer, const unsigned char *bytes, size_t end)
{
    struct window *kept = spot_check->kept[spot_check->outputs++];
    const size_t size = MIN(end, (size_t)WINDOW_SIZE);
    for (size_t i = 0; i < KEPT_WINDOWS; i++) {
        size_t offset = i == 0 ? end - size : random_below(&spot_check->random, end - size + 1);
        kept[i] = (struct window){ .buffer = buffer, .offset = offset, .size = size };
        memcpy(kept[i].bytes, bytes + offset, size);
    }
}

struct spot_check *spot_check_create(struct test *t)
{
    struct spot_check *spot_check = test_alloc(t, sizeof *spot_check);
    spot_check->random.state = test_seed(t);
    return spot_check;
}

struct hashing {
    const unsigned char *bytes;
    size_t size;
    _Atomic uint64_t sum;
};

static int hash_piece(void *context, size_t piece, unsigned thread)
{
    (void)thread;
    struct hashing *hashing = context;
    const size_t at = piece * HASHED_PIECE;
    hashing->sum += hash_bytes(piece, hashing->bytes + at, MIN(hashing->size - at, (size_t)HASHED_PIECE));
    return 0;
}

uint64_t spot_check_keep(struct test *t, struct spot_check *spot_check, const struct work *work)
{
    spot_check->outputs = 0;
    uint64_t hash = hash_bytes(0, &work->amount, sizeof work->amount);
    for (size_t i = 0; i < WORK_OUTPUTS && work->outputs[i]; i++) {
        size_t mark = test_mark(t), allocated;
        CHECK_CL(t, clGetMemObjectInfo(work->outputs[i], CL_MEM_SIZE, sizeof allocated, &allocated, NULL));
        const unsigned char *bytes = test_read(t, work->outputs[i]);
        const size_t end = without_trailing_poison(bytes, allocated - GUARD_SIZE);
        keep_windows(spot_check, work->outputs[i], bytes, end);
        struct hashing hashing = { bytes, .size = end };
        test_parallel(t, DIVIDE_UP(end, HASHED_PIECE), hash_piece, &hashing);
        hash = random_mix(hash) + hashing.sum;
        test_release_to(t, mark);
    }
    return hash;
}

void spot_check_poison(struct test *t, struct spot_check *spot_check)
{
    unsigned char poison[WINDOW_SIZE];
    memset(poison, POISON_BYTE, sizeof poison);
    for (size_t i = 0; i < spot_check->outputs * WINDOWS_PER_LAUNCH; i++) {
        size_t choice = i % WINDOWS_PER_LAUNCH ? random_below(&spot_check->random, KEPT_WINDOWS) : 0;
        const struct window *window = &spot_check->kept[i / WINDOWS_PER_LAUNCH][choice];
        if (!window->size)
            test_error(t,
                       "an output of this benchmark holds only poison, so it cannot show that a launch ran");
        test_write(t, window->buffer, window->offset, poison, window->size);
        spot_check->poisoned[i] = window;
    }
}

bool spot_check_restored(struct test *t, const struct spot_check *spot_check)
{
    bool restored = true;
    for (size_t i = 0; i < spot_check->outputs * WINDOWS_PER_LAUNCH; i++) {
        const struct window *window = spot_check->poisoned[i];
        unsigned char got[WINDOW_SIZE];
        memset(got, POISON_BYTE, sizeof got);
        CHECK_CL(t, clEnqueueReadBuffer(test_queue(t), window->buffer, CL_TRUE, window->offset, window->size,
                                        got, 0, NULL, NULL));
        if (memcmp(got, window->bytes, window->size) == 0)
            continue;
        if (is_poison(got, window->size))
            test_fail(
                t,
                "a timed launch did not write bytes %zu to %zu of its output, which the first launch wrote",
                window->offset, window->offset + window->size - 1);
        restored = false;
    }
    return restored;
}
