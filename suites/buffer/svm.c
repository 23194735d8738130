/* What only shared virtual memory can do. Its copies, fills and maps are tested with those of buffers. */
#include "suites/buffer/store.h"

#include <stdatomic.h>

#define SVM_CLAUSE "API, Shared Virtual Memory"

/* As in svm.cl. */
struct node {
    struct node *next;
    cl_uint value, sum;
};

enum { NODES = 256, HOPS = 9 };

struct pointer_test {
    enum storage storage;
};

static struct node *link_nodes(struct test *t, const struct store *store, struct node *pool)
{
    struct node *nodes = (struct node *)map_store(t, store, CL_MAP_WRITE, 0, store->size);
    struct node *model = (struct node *)store->model;
    for (size_t i = 0; i < NODES; i++)
        model[i].next = &pool[random_below(test_random(t), NODES)];
    unmap_store(t, store, memcpy(nodes, model, store->size));
    return model;
}

/* The kernel reaches the pool, another allocation, only through pointers that it finds in memory. */
static void follow_pointers(struct test *t)
{
    const enum storage storage = TEST_PARAMETERS(t, struct pointer_test)->storage;
    const struct store heads = random_store(t, storage, NODES * sizeof(struct node));
    const struct store pool = random_store(t, storage, NODES * sizeof(struct node));
    if (test_device(t)->address_bits != 8 * sizeof(void *))
        test_skip(t, "needs a device whose pointers are as wide as the host's");
    struct node *shared = (struct node *)pool.pointer, *head_model = link_nodes(t, &heads, shared);
    const struct node *pool_model = link_nodes(t, &pool, shared);

    cl_kernel kernel =
        test_kernel(t, test_program(t, (struct source){ .files = { "buffer/svm.cl" } }), "follow");
    CHECK_CL(t, clSetKernelArgSVMPointer(kernel, 0, heads.pointer));
    CHECK_CL(t, clSetKernelArg(kernel, 1, sizeof(cl_uint), &(cl_uint){ HOPS }));
    if (storage != STORAGE_SVM_SYSTEM)
        CHECK_CL(t, clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof shared, &shared));
    test_launch(t, kernel, (struct grid){ .global = { NODES } });

    for (struct node *head = head_model; head < head_model + NODES; head++) {
        head->sum = pool_model[head->next - shared].value;
        for (unsigned hop = 1; hop < HOPS; hop++) {
            head->next = pool_model[head->next - shared].next;
            head->sum += pool_model[head->next - shared].value;
        }
    }
    expect_store(t, "the heads", &heads);
    expect_store(t, "the pool", &pool);
}

/* The host takes tickets for as long as the kernel runs. Neither side waits for the other. */
static void share_a_counter(struct test *t)
{
    const size_t items = test_size(t, 1 << 8, 1 << 20, 1 << 22), most = 4 * items, batch = items / 64;
    atomic_uint *counter =
        allocate_svm(t, CL_DEVICE_SVM_FINE_GRAIN_BUFFER | CL_DEVICE_SVM_ATOMICS, sizeof *counter);
    atomic_store(counter, 0);
    const struct source source = { .files = { "buffer/svm_atomics.cl" }, .modern = true };
    cl_kernel kernel = test_kernel(t, test_program(t, source), "take_tickets");
    cl_mem device_tickets = test_buffer(t, items * sizeof(cl_uint));
    CHECK_CL(t, clSetKernelArgSVMPointer(kernel, 0, counter));
    CHECK_CL(t, clSetKernelArg(kernel, 1, sizeof device_tickets, &device_tickets));
    cl_event event;
    CHECK_CL(t, enqueue_grid(test_queue(t), kernel, &(struct grid){ .global = { items } }, &event));
    test_own_event(t, event);
    CHECK_CL(t, clFlush(test_queue(t)));

    cl_uint *tickets = test_alloc(t, most * sizeof *tickets);
    size_t count = items;
    cl_uint next = 0;
    for (cl_int status = CL_QUEUED; status > CL_COMPLETE && count + batch <= most;) {
        CHECK_CL(t, clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
        /* After its first batch the host takes one only when the kernel has moved, to have some left. */
        if (count > items && atomic_load(counter) == next)
            continue;
        for (size_t i = 0; i < batch; i++)
            tickets[count++] = atomic_fetch_add(counter, 1);
        next = tickets[count - 1] + 1;
    }
    memcpy(tickets, test_read(t, device_tickets), items * sizeof *tickets);
    test_metric(t, "host_tickets", (double)(count - items));

    expect_number(t, "the counter", atomic_load(counter), (int64_t)count);
    bool *taken = test_alloc(t, count);
    for (size_t i = 0; i < count; i++) {
        if (tickets[i] >= count || taken[tickets[i]])
            test_fail(t, "ticket %u of %zu was given twice, or does not exist", tickets[i], count);
        taken[tickets[i]] = true;
    }
    test_checked(t, count);
}

TESTS(buffer_svm)
{
    for (enum storage storage = STORAGE_SVM_COARSE; storage <= STORAGE_SVM_SYSTEM; storage++)
        catalog_add(
            (struct test_definition){ .run = follow_pointers,
                                      .why = "A pointer in shared memory means the same to host and device.",
                                      .spec = SVM_CLAUSE,
                                      .parameters = PARAMETERS(struct pointer_test, .storage = storage),
                                      .cost = 0.15f,
                                      .group = "buffer/svm" },
            "buffer/%s/pointers", storages[storage].name);
    catalog_add(
        (struct test_definition){ .run = share_a_counter,
                                  .why = "Atomic additions by the host and a running kernel lose no update.",
                                  .spec = SVM_CLAUSE,
                                  .needs = "OpenCL C 2.0, __opencl_c_atomic_scope_all_devices",
                                  .races = true },
        "buffer/svm/fine/atomics");
}
