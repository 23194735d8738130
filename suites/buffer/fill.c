/* Fills with every size of pattern, and in every kind of memory. */
#include "reference/box.h"
#include "suites/buffer/store.h"

enum { GREATEST_PATTERN = 128 };

struct fill {
    enum storage storage;
    size_t pattern_size;
};

static void check_fill(struct test *t, const struct store *store, size_t pattern_size, size_t offset,
                       size_t size)
{
    uint8_t *pattern = test_random_bytes(t, pattern_size);
    /* Drivers shorten a pattern that repeats itself, so some patterns nearly do. */
    if (random_below(test_random(t), 4) == 0) {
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
static void fill_at_offsets(struct test *t, const struct fill *fill, size_t repeats, size_t offsets)
{
    const size_t mark = test_mark(t), pattern_size = fill->pattern_size, size = repeats * pattern_size;
    const struct store store = random_store(t, fill->storage, size + offsets * pattern_size + GUARD_SIZE);
    for (size_t place = 0; place < offsets; place++)
        check_fill(t, &store, pattern_size, place * pattern_size, size);
    check_fill(t, &store, pattern_size, store.size - size, size);
    check_fill(t, &store, pattern_size, 0, store.size);
    test_release_to(t, mark);
}

/* Enough for every offset modulo 16. */
static size_t offset_count(const struct fill *fill)
{
    return MAX(16 / fill->pattern_size, 2);
}

static void fill_short(struct test *t, const void *fill)
{
    for (size_t repeats = 1; repeats <= test_size(t, 3, 35, 300); repeats++)
        fill_at_offsets(t, fill, repeats, offset_count(fill));
}

static void fill_near(struct test *t, const struct fill *fill, size_t size, size_t offsets)
{
    for (size_t repeats = size / fill->pattern_size - 1; repeats <= size / fill->pattern_size + 1; repeats++)
        fill_at_offsets(t, fill, repeats, offsets);
}

static void fill_medium(struct test *t, const void *fill)
{
    for (size_t power = 1024; power <= test_size(t, 1 << 12, 1 << 16, 1 << 16); power *= 4)
        fill_near(t, fill, power, offset_count(fill));
}

static void fill_long(struct test *t, const void *fill)
{
    for (size_t power = 1 << 18; power <= test_size(t, 0, 1 << 20, 1 << 24); power *= 4)
        fill_near(t, fill, power, 2);
}

static void every_length(struct test *t)
{
    const struct fill *fill = TEST_PARAMETERS(t, struct fill);
    test_case(t, fill_short, fill, "short");
    test_case(t, fill_medium, fill, "medium");
    if (test_level(t) != LEVEL_SMOKE)
        test_case(t, fill_long, fill, "long");
}

static void fill_random_length(struct test *t, const void *fill)
{
    fill_at_offsets(t, fill, 1 + random_below(test_random(t), 300), 2);
}

static void every_pattern(struct test *t)
{
    struct fill fill = *TEST_PARAMETERS(t, struct fill);
    require_storage(t, fill.storage);
    for (fill.pattern_size = 1; fill.pattern_size <= GREATEST_PATTERN; fill.pattern_size *= 2)
        test_case(t, fill_random_length, &fill, "pattern%zu", fill.pattern_size);
}

TESTS(buffer_fills)
{
    struct test_definition test = {
        .run = every_length,
        .why = "A fill repeats its pattern over its region and changes no other byte.",
        .spec = "API, Filling Buffer Objects",
        .cost = 0.05f,
        .exhaustive_cost = 1,
    };
    for (size_t size = 1; size <= GREATEST_PATTERN; size *= 2) {
        test.parameters = PARAMETERS(struct fill, .storage = STORAGE_BUFFER, .pattern_size = size);
        test.smoke = size == 4;
        catalog_add(test, "buffer/fill/pattern%zu", size);
    }
    test.run = every_pattern;
    test.smoke = false;
    for (enum storage storage = STORAGE_NO_HOST_PTR; storage < STORAGE_COUNT; storage++) {
        test.parameters = PARAMETERS(struct fill, .storage = storage);
        catalog_add(test, "buffer/%s/fill", storages[storage].name);
    }
}
