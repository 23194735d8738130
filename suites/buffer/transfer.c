/* Linear reads, writes, copies and maps: at every pair of alignments, and in every kind of memory. */
#include "suites/buffer/store.h"

#define TRANSFER_CLAUSE "API, Reading, Writing and Copying Buffer Objects"
#define MAP_CLAUSE "API, Mapping Buffer Objects"

struct transfer {
    const struct store *to, *from;
    size_t to_offset, from_offset, size;
    bool blocking;
};

static void svm_copy(struct test *t, const struct transfer *x)
{
    CHECK_CL(t, clEnqueueSVMMemcpy(test_queue(t), x->blocking, x->to->pointer + x->to_offset,
                                   x->from->pointer + x->from_offset, x->size, 0, NULL, NULL));
}

static void read_bytes(struct test *t, const struct transfer *x)
{
    if (x->from->memory)
        CHECK_CL(t, clEnqueueReadBuffer(test_queue(t), x->from->memory, x->blocking, x->from_offset, x->size,
                                        x->to->pointer + x->to_offset, 0, NULL, NULL));
    else
        svm_copy(t, x);
    if (x->blocking) /* already, with no further wait */
        expect_bytes(t, "the bytes read", x->to->pointer + x->to_offset, x->from->model + x->from_offset,
                     x->size);
}

static void write_bytes(struct test *t, const struct transfer *x)
{
    if (x->to->memory)
        CHECK_CL(t, clEnqueueWriteBuffer(test_queue(t), x->to->memory, x->blocking, x->to_offset, x->size,
                                         x->from->pointer + x->from_offset, 0, NULL, NULL));
    else
        svm_copy(t, x);
    if (x->blocking) { /* the memory is the application's again */
        memset(x->from->pointer + x->from_offset, POISON_BYTE, x->size);
        test_finish(t);
        memcpy(x->from->pointer + x->from_offset, x->from->model + x->from_offset, x->size);
    }
}

static void copy_bytes(struct test *t, const struct transfer *x)
{
    if (x->to->memory)
        CHECK_CL(t, clEnqueueCopyBuffer(test_queue(t), x->from->memory, x->to->memory, x->from_offset,
                                        x->to_offset, x->size, 0, NULL, NULL));
    else
        svm_copy(t, x);
}

/* The destination is host memory, which then stands for the bytes seen through the map. */
static void map_to_read(struct test *t, const struct transfer *x)
{
    uint8_t *mapped = map_store(t, x->from, CL_MAP_READ, x->from_offset, x->size);
    expect_bytes(t, "the mapped region", mapped, x->from->model + x->from_offset, x->size);
    memcpy(x->to->pointer + x->to_offset, mapped, x->size);
    unmap_store(t, x->from, mapped);
}

static void map_to_write(struct test *t, const struct transfer *x)
{
    uint8_t *mapped = map_store(t, x->to, CL_MAP_WRITE, x->to_offset, x->size);
    expect_bytes(t, "the mapped region", mapped, x->to->model + x->to_offset, x->size);
    unmap_store(t, x->to, memcpy(mapped, x->from->model + x->from_offset, x->size));
}

static void map_to_replace(struct test *t, const struct transfer *x)
{
    uint8_t *mapped = map_store(t, x->to, CL_MAP_WRITE_INVALIDATE_REGION, x->to_offset, x->size);
    unmap_store(t, x->to, memcpy(mapped, x->from->model + x->from_offset, x->size));
}

/* An SVM argument may point anywhere in its allocation, so it takes the offset with it. */
static void set_memory(struct test *t, cl_kernel kernel, cl_uint index, const struct store *store,
                       size_t offset)
{
    const cl_uint rest = store->memory ? offset : 0;
    if (store->memory)
        CHECK_CL(t, clSetKernelArg(kernel, index, sizeof store->memory, &store->memory));
    else
        CHECK_CL(t, clSetKernelArgSVMPointer(kernel, index, store->pointer + offset));
    CHECK_CL(t, clSetKernelArg(kernel, index + 2, sizeof rest, &rest));
}

static void copy_in_kernel(struct test *t, const struct transfer *x)
{
    cl_kernel kernel = copy_kernel(t, "copy_bytes");
    set_memory(t, kernel, 0, x->to, x->to_offset);
    set_memory(t, kernel, 1, x->from, x->from_offset);
    CHECK_CL(t, clSetKernelArg(kernel, 4, sizeof(cl_uint), &(cl_uint){ x->size }));
    test_launch(t, kernel, copy_grid(t, kernel, x->size));
}

enum { READ, WRITE, COPY, MAP_READ, MAP_WRITE, MAP_INVALIDATE, KERNEL, COMMAND_COUNT };

static const struct command {
    const char *name;
    void (*move)(struct test *t, const struct transfer *transfer);
    bool from_host, to_host;
    const char *why, *spec;
} commands[COMMAND_COUNT] = {
    [READ] = { "read", read_bytes, false, true, "A read brings the bytes asked for and changes no others.",
               TRANSFER_CLAUSE },
    [WRITE] = { "write", write_bytes, true, false, "A write stores the bytes given and changes no others.",
                TRANSFER_CLAUSE },
    [COPY] = { "copy", copy_bytes, false, false,
               "A copy moves the bytes of its region and changes no others.", TRANSFER_CLAUSE },
    [MAP_READ] = { "map_read", map_to_read, false, true, "A map for reading shows the region's latest bytes.",
                   MAP_CLAUSE },
    [MAP_WRITE] = { "map_write", map_to_write, true, false,
                    "A map for writing shows the region, and unmapping keeps what was written there.",
                    MAP_CLAUSE },
    [MAP_INVALIDATE] = { "map_invalidate", map_to_replace, true, false,
                         "A map that discards its region discards nothing else, and keeps what was written.",
                         MAP_CLAUSE },
    [KERNEL] = { "kernel", copy_in_kernel, false, false,
                 "A kernel sees the memory's latest bytes, and later commands see the kernel's.",
                 "API, Setting Kernel Arguments" },
};

/* The classes of offset for which drivers have separate code. */
enum alignment { ALIGN_16, ALIGN_4, ALIGN_1, ALIGN_ANY };
static const char *const alignment_names[] = { "align16", "align4", "align1" };
enum { RESIDUES = 16 };

struct transfer_test {
    enum storage storage;
    enum alignment from, to;
};

static bool in_class(unsigned residue, enum alignment alignment)
{
    return alignment == ALIGN_ANY || alignment == (residue == 0       ? ALIGN_16
                                                   : residue % 4 == 0 ? ALIGN_4
                                                                      : ALIGN_1);
}

struct residues {
    unsigned from, to;
};

/* Every pair of offsets modulo 16 that the test stands for, shuffled. */
static size_t list_residues(struct test *t, struct residues *pairs)
{
    const struct transfer_test *test = TEST_PARAMETERS(t, struct transfer_test);
    size_t count = 0;
    for (unsigned from = 0; from < RESIDUES; from++)
        for (unsigned to = 0; to < RESIDUES; to++)
            if (in_class(from, test->from) && in_class(to, test->to)) {
                size_t place = random_below(test_random(t), ++count);
                pairs[count - 1] = pairs[place];
                pairs[place] = (struct residues){ from, to };
            }
    return count;
}

static void check_transfer(struct test *t, const struct transfer *x)
{
    const struct command *command = test_definition(t)->row;
    test_doing(t, "%s of %zu bytes from offset %zu to offset %zu", command->name, x->size, x->from_offset,
               x->to_offset);
    command->move(t, x);
    memcpy(x->to->model + x->to_offset, x->from->model + x->from_offset, x->size);
    expect_store(t, "the destination", x->to);
}

static struct store end_of_transfer(struct test *t, bool host, size_t size)
{
    return random_store(t, host ? STORAGE_HOST : TEST_PARAMETERS(t, struct transfer_test)->storage, size);
}

static void transfer_size(struct test *t, size_t size, size_t most_pairs)
{
    const struct command *command = test_definition(t)->row;
    struct residues pairs[RESIDUES * RESIDUES] = { { 0 } };
    const size_t listed = list_residues(t, pairs), count = MIN(listed, most_pairs), mark = test_mark(t);
    const struct store from = end_of_transfer(t, command->from_host, size + 2 * RESIDUES * count);
    const struct store to = end_of_transfer(t, command->to_host, size + GUARD_SIZE);
    /* The source moves on each time, so that no transfer brings what the one before it left. */
    for (size_t i = 0; i < count; i++)
        check_transfer(t, &(struct transfer){ &to, &from, GUARD_SIZE / 2 + pairs[i].to,
                                              2 * RESIDUES * i + pairs[i].from, size, (i + size / 2) % 2 });
    expect_store(t, "the source", &from);
    test_release_to(t, mark);
}

/* Drivers may swap or discard storage when a command covers all of it. */
static void transfer_whole(struct test *t, const void *context)
{
    const size_t size = *(const size_t *)context;
    const struct command *command = test_definition(t)->row;
    const size_t mark = test_mark(t);
    const struct store from = end_of_transfer(t, command->from_host, size);
    const struct store to = end_of_transfer(t, command->to_host, size);
    check_transfer(t, &(struct transfer){ &to, &from, .size = size, .blocking = true });
    expect_store(t, "the source", &from);
    test_release_to(t, mark);
}

/* Every length of head and tail. */
static void transfer_short(struct test *t, const void *unused)
{
    (void)unused;
    for (size_t size = 1; size <= test_size(t, 4, 48, 272); size++)
        transfer_size(t, size,
                      size % 16 == 1 && test_level(t) != LEVEL_SMOKE ? SIZE_MAX : test_size(t, 2, 12, 256));
}

/* Powers of 4. */
struct powers {
    size_t first, last;
    size_t most_pairs;
};

static void transfer_near_powers(struct test *t, const void *context)
{
    static const int beside[] = { -1, 0, 1, 4 };
    const struct powers *powers = context;
    for (size_t power = powers->first; power <= powers->last; power *= 4)
        for (size_t i = 0; i < COUNT_OF(beside); i++)
            transfer_size(t, power + beside[i], powers->most_pairs);
}

static void transfer_whole_powers(struct test *t, const void *context)
{
    const struct powers *powers = context;
    for (size_t power = powers->first; power <= powers->last; power *= 4)
        transfer_whole(t, &(size_t){ power + 1 });
}

static void every_alignment(struct test *t)
{
    const struct transfer_test *test = TEST_PARAMETERS(t, struct transfer_test);
    const size_t longest = test_size(t, 4096, 1 << 20, 1 << 24);
    test_case(t, transfer_short, NULL, "short");
    test_case(t, transfer_near_powers, &(struct powers){ 64, 4096, test_size(t, 1, 12, 256) }, "medium");
    if (longest > 4096)
        test_case(t, transfer_near_powers, &(struct powers){ 16384, longest, test_size(t, 1, 2, 12) },
                  "long");
    if (in_class(0, test->from) && in_class(0, test->to))
        test_case(t, transfer_whole_powers, &(struct powers){ .first = 64, .last = longest }, "whole");
}

static void transfer_part(struct test *t, const void *size)
{
    transfer_size(t, *(const size_t *)size, test_size(t, 2, 6, 64));
}

static void every_storage(struct test *t)
{
    static const size_t sizes[] = { 1, 67, 4096, 70001, 1 << 20 };
    require_storage(t, TEST_PARAMETERS(t, struct transfer_test)->storage);
    if (test_definition(t)->row == &commands[KERNEL])
        copy_kernel(t, "copy_bytes"); /* so that a refused build fails once, not in each case */
    for (size_t i = 0; i < test_size(t, 2, COUNT_OF(sizes) - 1, COUNT_OF(sizes)); i++) {
        test_case(t, transfer_part, &sizes[i], "part/%zu", sizes[i]);
        test_case(t, transfer_whole, &sizes[i], "whole/%zu", sizes[i]);
    }
}

static struct test_definition define_transfer(const struct command *command, enum storage storage,
                                              enum alignment from, enum alignment to)
{
    const bool sweep = from != ALIGN_ANY || to != ALIGN_ANY;
    return (struct test_definition){
        .run = sweep ? every_alignment : every_storage,
        .why = command->why,
        .spec = storages[storage].svm ? "API, Shared Virtual Memory" : command->spec,
        .row = command,
        .parameters = PARAMETERS(struct transfer_test, .storage = storage, .from = from, .to = to),
        .cost = sweep ? 0.1f : 0.02f,
        .exhaustive_cost = sweep ? 3 : 0.2f,
        .group = command == &commands[KERNEL] ? "buffer/copy" : NULL,
    };
}

static void add_alignments(const struct command *command)
{
    for (enum alignment from = 0; from < ALIGN_ANY; from++) {
        if (command >= &commands[MAP_READ]) { /* a map has one offset */
            catalog_add(define_transfer(command, STORAGE_BUFFER, command->from_host ? ALIGN_16 : from,
                                        command->to_host ? ALIGN_16 : from),
                        "buffer/%s/%s", command->name, alignment_names[from]);
            continue;
        }
        for (enum alignment to = 0; to < ALIGN_ANY; to++) {
            struct test_definition pair = define_transfer(command, STORAGE_BUFFER, from, to);
            pair.smoke = command == &commands[COPY] && from == ALIGN_1 && to == ALIGN_4;
            catalog_add(pair, "buffer/%s/%s/%s", command->name, alignment_names[from], alignment_names[to]);
        }
    }
}

static bool applies(size_t command, enum storage storage)
{
    if (storage == STORAGE_READ_ONLY || storage == STORAGE_WRITE_ONLY) /* these bind kernels alone */
        return command != KERNEL;
    if (storage == STORAGE_SVM_FINE || storage == STORAGE_SVM_SYSTEM)
        return command < MAP_READ || command == KERNEL;
    return true;
}

TESTS(buffer_transfers)
{
    for (size_t i = 0; i < COMMAND_COUNT; i++) {
        if (i != KERNEL)
            add_alignments(&commands[i]);
        for (enum storage storage = STORAGE_BUFFER; storage < STORAGE_COUNT; storage++) {
            struct test_definition stored = define_transfer(&commands[i], storage, ALIGN_ANY, ALIGN_ANY);
            stored.smoke = storage == STORAGE_NO_HOST_PTR && i == MAP_WRITE;
            if (applies(i, storage))
                catalog_add(stored, "buffer/%s/%s", storages[storage].name, commands[i].name);
        }
    }
}
