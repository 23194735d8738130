/* Fills with every size of pattern, and in every kind of memory. */
#include "reference/box.h"
#include "suites/buffer/store.h"

enum { GREATEST_PATTERN = 128 };

static void check_fill(struct test *t, const struct store *store, size_t pattern_size, size_t offset,
                       size_t size)
{
    uint8_t *pattern = test_random_bytes(t, pattern_size);
    if (random_below(test_random(t), 4) ==
        0) { /* drivers shorten a pattern that repeats itself: nearly do so */
        memset(pattern, pattern[0], pattern_size);
        pattern[random_below(test_random(t), pattern_size)] ^= 1;
    }
    pattern_fill(store->model + offset, size, pattern, pattern_size);

    test_doing(t, "fill of %zu bytes at offset %zu with a pattern of %zu", size, offset, pattern_size);
    if (store->memory)
        CHECK_CL(t, clEnqueueFillBuffer(test_queue(t), store->memory, pattern, pattern_size, offset, size, 0,
                                        NULL, NULL));
    else
        CHECK_CL(t, clEnqueueSVMMemFill(test_queue(t), store->pointer + offset, pattern, pattern_size, size,
                                        0, NULL, NULL));
    expect_store(t, "the filled memory", store);
}

/* `repeats` copies of the pattern, at each of the first `offsets` places for it; then to the very end. */
static void fill_at_offsets(struct test *t, enum storage storage, size_t pattern_size, size_t repeats,
                            size_t offsets)
{
    const size_t mark = test_mark(t), size = repeats * pattern_size;
    const struct store store = random_store(t, storage, size + offsets * pattern_size + GUARD_SIZE);
    for (size_t place = 0; place < offsets; place++)
        check_fill(t, &store, pattern_size, place * pattern_size, size);
    check_fill(t, &store, pattern_size, store.size - size, size);
    check_fill(t, &store, pattern_size, 0, store.size);
    test_release_to(t, mark);
}

static void fill_with_pattern(struct test *t)
{
    const size_t pattern_size = test_definition(t)->variant[0], offsets = MAX(16 / pattern_size, 2);
    for (size_t repeats = 1; repeats <= test_size(t, 3, 35, 300); repeats++)
        fill_at_offsets(t, STORAGE_BUFFER, pattern_size, repeats, offsets);
    for (size_t power = 1024; power <= test_size(t, 1 << 12, 1 << 20, 1 << 24); power *= 4)
        for (size_t repeats = power / pattern_size - 1; repeats <= power / pattern_size + 1; repeats++)
            fill_at_offsets(t, STORAGE_BUFFER, pattern_size, repeats, power <= 1 << 16 ? offsets : 2);
}

static void fill_storage(struct test *t)
{
    for (size_t pattern_size = 1; pattern_size <= GREATEST_PATTERN; pattern_size *= 2)
        fill_at_offsets(t, test_definition(t)->variant[0], pattern_size,
                        1 + random_below(test_random(t), 300), 2);
}

static struct test_definition fill_case(void (*run)(struct test *t), int variant)
{
    return (struct test_definition){
        .run = run,
        .why = "A fill repeats its pattern over its region and changes no other byte.",
        .spec = "API, Filling Buffer Objects",
        .variant = { variant },
        .cost = 0.05f,
        .exhaustive_cost = 1
    };
}

TESTS(buffer_fills)
{
    for (int pattern_size = 1; pattern_size <= GREATEST_PATTERN; pattern_size *= 2) {
        struct test_definition fill = fill_case(fill_with_pattern, pattern_size);
        fill.smoke = pattern_size == 4;
        catalog_add(fill, "buffer/fill/pattern%d", pattern_size);
    }
    for (enum storage storage = STORAGE_NO_HOST_PTR; storage < STORAGE_COUNT; storage++)
        catalog_add(fill_case(fill_storage, storage), "buffer/%s/fill", storages[storage].name);
}
