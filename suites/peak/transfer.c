/* Moving bytes between the host and a buffer. Each figure is of the whole job, as the host sees it. */
#include "harness/test/expect.h"
#include "suites/engines/pass.h"
#include "suites/peak/peak.h"

#include <stdlib.h>

enum { LARGE_SIZE = 256 << 20, PAGE = 4096 };
enum route { PAGEABLE, PINNED, MAPPED, ROUTE_COUNT };

static const struct {
    const char *name, *why;
} routes[ROUTE_COUNT] = {
    [PAGEABLE] = { "pageable", "The rate of a blocking transfer with ordinary host memory." },
    [PINNED] = { "pinned", "The rate of a blocking transfer with host memory that the driver allocated." },
    [MAPPED] = { "mapped", "The rate of mapping a buffer, copying its bytes and unmapping it." },
};

struct transfer_parameters {
    enum route route;
};

struct transfer {
    enum route route;
    size_t size;
    const void *data; /* what the buffer holds, or must */
    void *host;
    cl_mem buffer, pinned;
    cl_command_queue queue;
};

static void *map(struct test *t, cl_command_queue queue, cl_mem buffer, cl_map_flags flags, size_t size)
{
    cl_int error;
    void *mapped = clEnqueueMapBuffer(queue, buffer, CL_TRUE, flags, 0, size, 0, NULL, NULL, &error);
    CHECK_CREATED(t, "clEnqueueMapBuffer", error);
    return mapped;
}

static void unmap_pinned(void *object)
{
    struct transfer *transfer = object;
    clEnqueueUnmapMemObject(transfer->queue, transfer->pinned, transfer->host, 0, NULL, NULL);
    clFinish(transfer->queue);
}

static void pin_host_memory(struct test *t, struct transfer *transfer)
{
    cl_int error;
    transfer->pinned =
        clCreateBuffer(test_device(t)->context, CL_MEM_ALLOC_HOST_PTR, transfer->size, NULL, &error);
    CHECK_CREATED(t, "clCreateBuffer", error);
    test_own_memory(t, transfer->pinned);
    transfer->queue = test_queue(t);
    transfer->host = map(t, transfer->queue, transfer->pinned, CL_MAP_READ | CL_MAP_WRITE, transfer->size);
    test_defer(t, unmap_pinned, transfer);
}

/* A transfer may be a memcpy, and glibc's is fastest above a threshold that can be 192 MiB. */
static size_t large_size(struct test *t)
{
    const struct device *device = test_device(t);
    size_t size = bench_size_beyond_cache(t);
    while (test_level(t) != LEVEL_SMOKE && size < LARGE_SIZE && size < device->max_allocation / 2 &&
           size <= device->global_memory / 16)
        size *= 2;
    return size;
}

/* A transfer with a buffer of its own, as `common` enqueues it. */
static struct work sized_transfer(struct test *t, struct work common, size_t size)
{
    struct transfer *transfer = test_alloc(t, sizeof *transfer);
    transfer->route = TEST_PARAMETERS(t, struct transfer_parameters)->route;
    transfer->size = size;
    transfer->buffer = test_buffer(t, size);
    common.amount = (double)size;
    common.state = transfer;
    common.host_clock = true;
    return common;
}

/* A candidate's number gives its size and its alignment. */
struct candidates {
    struct work common, sized[2];
    size_t least;
    char *page;
};

static struct work candidate_transfer(struct test *t, struct candidates *candidates, size_t number)
{
    struct work *work = &candidates->sized[number / 2];
    if (!work->state)
        *work = sized_transfer(t, candidates->common, candidates->least << number / 2);
    ((struct transfer *)work->state)->host = candidates->page + number % 2 * (PAGE / 2);
    return *work;
}

static double transfer_cost(struct test *t, size_t number, void *candidates)
{
    struct work work = candidate_transfer(t, candidates, number);
    return 1 / rough_rate(t, &work);
}

/*
 * With ordinary host memory, the fastest of two sizes and two alignments. A CPU's copy can be faster, or far
 * slower, between addresses that are alike within their pages. The smaller size is tried only if it too is
 * well beyond the cache.
 */
static struct work fastest_transfer(struct test *t, struct work common)
{
    if (TEST_PARAMETERS(t, struct transfer_parameters)->route == PINNED) {
        struct work work = sized_transfer(t, common, bench_size_beyond_cache(t));
        pin_host_memory(t, work.state);
        return work;
    }

    const size_t large = large_size(t),
                 least = large / 2 >= 2 * test_device(t)->cache_size ? large / 2 : large;
    /* Not from test_alloc(), which asks for huge pages. Pages that were never written are all one page. */
    const size_t room = large + PAGE;
    char *page = aligned_alloc(PAGE, ROUND_UP(room, PAGE));
    if (!page)
        test_error(t, "the host has no room for %zu bytes", room);
    test_defer(t, free, page);
    struct candidates candidates = { common, .least = least, .page = memset(page, 1, room) };
    return candidate_transfer(t, &candidates,
                              bench_search(t, least < large ? 4 : 2, transfer_cost, &candidates));
}

static void send_bytes(struct test *t, const struct work *work, struct launch *launch)
{
    const struct transfer *transfer = work->state;
    cl_command_queue queue = launch_queue(launch);
    if (transfer->route != MAPPED) {
        CHECK_CL(t, clEnqueueWriteBuffer(queue, transfer->buffer, CL_TRUE, 0, transfer->size, transfer->host,
                                         0, NULL, NULL));
        return;
    }
    void *mapped = map(t, queue, transfer->buffer, CL_MAP_WRITE_INVALIDATE_REGION, transfer->size);
    memcpy(mapped, transfer->host, transfer->size);
    CHECK_CL(t, clEnqueueUnmapMemObject(queue, transfer->buffer, mapped, 0, NULL, NULL));
}

static struct work setup_send(struct test *t)
{
    struct work work = fastest_transfer(t, (struct work){ .enqueue = send_bytes });
    struct transfer *transfer = work.state;
    work.outputs[0] = transfer->buffer;
    random_fill(test_random(t), transfer->host, transfer->size);
    transfer->data = transfer->host;
    return work;
}

static void check_sent(struct test *t, const struct work *work)
{
    const struct transfer *transfer = work->state;
    expect_bytes(t, "the buffer", test_read(t, transfer->buffer), transfer->data, transfer->size);
}

static void fetch_bytes(struct test *t, const struct work *work, struct launch *launch)
{
    const struct transfer *transfer = work->state;
    cl_command_queue queue = launch_queue(launch);
    if (transfer->route != MAPPED) {
        CHECK_CL(t, clEnqueueReadBuffer(queue, transfer->buffer, CL_TRUE, 0, transfer->size, transfer->host,
                                        0, NULL, NULL));
        return;
    }
    void *mapped = map(t, queue, transfer->buffer, CL_MAP_READ, transfer->size);
    memcpy(transfer->host, mapped, transfer->size);
    CHECK_CL(t, clEnqueueUnmapMemObject(queue, transfer->buffer, mapped, 0, NULL, NULL));
}

/*
 * Spoils a byte of every page, and the last: writing them all would slow the transfer with dirty cache lines.
 * It also writes to the buffer, or a driver could serve a map from the copy that it made for the last one.
 */
static void forget_fetched(struct test *t, const struct work *work)
{
    const struct transfer *transfer = work->state;
    const unsigned char *data = transfer->data;
    unsigned char *host = transfer->host;
    for (size_t back = 1; back <= transfer->size; back += 4093)
        host[transfer->size - back] = ~data[transfer->size - back];
    test_write(t, transfer->buffer, 0, transfer->data, 4);
}

static struct work setup_fetch(struct test *t)
{
    struct work work = fastest_transfer(t, (struct work){ .enqueue = fetch_bytes, .reset = forget_fetched });
    struct transfer *transfer = work.state;
    transfer->data = test_random_bytes(t, transfer->size);
    test_write(t, transfer->buffer, 0, transfer->data, transfer->size);
    return work;
}

static void check_fetched(struct test *t, const struct work *work)
{
    const struct transfer *transfer = work->state;
    expect_bytes(t, "the host's copy", transfer->host, transfer->data, transfer->size);
}

TESTS(peak_transfers)
{
    for (int route = 0; route < ROUTE_COUNT; route++) {
        struct test_definition about = { .why = routes[route].why,
                                         .parameters = PARAMETERS(struct transfer_parameters, .route = route),
                                         .cost = 1.5f };
        bench_add(about, BYTES_PER_SECOND, setup_send, check_sent, "peak/transfer/to_device/%s",
                  routes[route].name);
        bench_add(about, BYTES_PER_SECOND, setup_fetch, check_fetched, "peak/transfer/to_host/%s",
                  routes[route].name);
    }
}
