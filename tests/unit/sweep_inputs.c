/* How the sweep engine arranges a part: no input is lost, and every_lane keeps its promise. */
#include "suites/engines/sweep/engine.h"
#include "tests/unit/unit.h"

#include <stdlib.h>

static const struct device cpu = { .type = CL_DEVICE_TYPE_CPU, .max_allocation = 1 << 30 };
static const struct device gpu = { .type = CL_DEVICE_TYPE_GPU, .max_allocation = 1 << 30 };

static void fill_with_numbers(const void *context, uint64_t first, size_t count, void *const arguments[])
{
    (void)context;
    for (size_t i = 0; i < count; i++)
        ((uint32_t *)arguments[0])[i] = ((uint32_t *)arguments[1])[i] = first + i;
}

/* What became of one input. */
struct fate {
    unsigned judged;
    uint32_t lanes[WIDTH_COUNT];
    uint32_t farthest_neighbour; /* in a 2-vector */
};

static void follow_block(const struct block *block, bool stays_scalar, struct fate *fates)
{
    const uint32_t *a = block->arguments[0], *b = block->arguments[1];
    for (size_t i = 0; i < block->layout.inputs; i++) {
        struct fate *fate = &fates[a[i]];
        fate->judged += i < block->count;
        for (unsigned k = 0; k < WIDTH_COUNT; k++)
            fate->lanes[k] |= 1u << i % vector_widths[k];
        fate->farthest_neighbour = MAX(fate->farthest_neighbour, (uint32_t)abs((int)(a[i] - a[i ^ 1])));
        assert_int_equal(b[i], a[stays_scalar ? i - i % SWEEP_ROW : i]);
    }
}

static struct fate *follow_part(size_t count, bool every_lane, bool stays_scalar)
{
    const struct sweep_form form = { .argument_count = 2,
                                     .arguments = { U32, U32 },
                                     .stays_scalar = { false, stays_scalar },
                                     .results = { U32 } };
    const struct compiled_form compiled = { .form = &form,
                                            .widths = { 1, 2, 3, 4, 8, 16 },
                                            .width_count = WIDTH_COUNT };
    const struct sweep_part part = { .count = count, .fill = fill_with_numbers, .every_lane = every_lane };
    const struct partition partition =
        partition_part(NULL, &part, &compiled, count % 2 ? &cpu : &gpu, LEVEL_EXHAUSTIVE, count);

    struct fate *fates = allocate(count, sizeof *fates);
    for (uint64_t number = 0; number < partition.block_count; number++) {
        struct block block = partition_block(&partition, number);
        assert_in_range(block.layout.size, 1, partition.largest.size);
        for (unsigned k = 0; k < form.argument_count; k++)
            block.arguments[k] = allocate(block.layout.inputs, sizeof(uint32_t));
        block.origins = allocate(MAX_ORIGINS, sizeof *block.origins);
        block_make_inputs(&partition, &block);
        follow_block(&block, stays_scalar, fates);
        free(block.arguments[0]);
        free(block.arguments[1]);
        free(block.origins);
    }
    return fates;
}

static const size_t counts[] = { 1, 47, 48, 49, 64, 3071, 3072, 3073, 6145, 20011 };

static void each_input_is_judged_once(void **state)
{
    (void)state;
    for (size_t k = 0; k < COUNT_OF(counts) * 4; k++) {
        struct fate *fates = follow_part(counts[k / 4], k & 1, k & 2);
        for (size_t i = 0; i < counts[k / 4]; i++)
            assert_int_equal(fates[i].judged, 1);
        free(fates);
    }
}

static void each_input_reaches_every_lane_beside_distant_ones(void **state)
{
    (void)state;
    for (const size_t *count = counts; count < counts + COUNT_OF(counts); count++) {
        struct fate *fates = follow_part(*count, true, false);
        size_t lonely = 0;
        for (size_t i = 0; i < *count; i++) {
            for (unsigned k = 0; k < WIDTH_COUNT; k++)
                assert_int_equal(fates[i].lanes[k], (1u << vector_widths[k]) - 1);
            lonely += fates[i].farthest_neighbour < *count / 8;
        }
        if (*count > 1000) /* fewer inputs than that share too few rows to promise it */
            assert_int_equal(lonely, 0);
        free(fates);
    }
}

static void counting_reaches_the_last_of_2_to_the_32_inputs(void **state)
{
    (void)state;
    const struct sweep_form form = { .argument_count = 2, .arguments = { U16, I16 }, .results = { U16 } };
    const struct compiled_form compiled = { .form = &form, .widths = { 1, 16 }, .width_count = 2 };
    const struct sweep_part part = { .count = UINT64_C(1) << 32 };
    const struct partition partition = partition_part(NULL, &part, &compiled, &gpu, LEVEL_STANDARD, 1);
    const struct block last = partition_block(&partition, partition.block_count - 1);
    assert_int_equal(last.first + last.count, part.count);

    uint16_t a[3], b[3];
    block_count_out(&partition, &last, last.count - 2, 3, (void *[]){ a, b });
    assert_memory_equal(a, ((uint16_t[]){ 0xFFFE, 0xFFFF, 0xFFFF }), sizeof a);
    assert_memory_equal(b, ((uint16_t[]){ 0xFFFF, 0xFFFF, 0xFFFF }), sizeof b);
}

/* The whole block, as a replay makes it, against the batches that the judge gets from the drawn rows. */
static void each_drawn_row_comes_with_every_flip(void **state)
{
    (void)state;
    const struct sweep_form form = { .argument_count = 2, .arguments = { U32, U32 }, .results = { U32 } };
    const struct compiled_form compiled = { .form = &form, .widths = { 1, 16 }, .width_count = 2 };
    const struct sweep_part part = { .count = UINT64_C(1) << 32, .fill = fill_with_numbers, .varied = true };
    const struct partition partition = partition_part(NULL, &part, &compiled, &gpu, LEVEL_EXHAUSTIVE, 1);
    assert_true(partition.varied_on_device);
    struct block whole = partition_block(&partition, partition.block_count - 1), drawn = whole;
    for (unsigned k = 0; k < form.argument_count; k++) {
        whole.arguments[k] = allocate(whole.layout.inputs, sizeof(uint32_t));
        drawn.arguments[k] = allocate(block_drawn_count(&drawn), sizeof(uint32_t));
    }
    block_make_inputs(&partition, &whole);
    block_draw(&partition, &drawn);
    for (size_t first = 0; first < whole.layout.inputs; first += SWEEP_BATCH) {
        uint32_t a[SWEEP_BATCH], b[SWEEP_BATCH];
        const size_t count = MIN(whole.layout.inputs - first, (size_t)SWEEP_BATCH);
        block_vary(&partition, &drawn, first, count, (void *[]){ a, b });
        assert_memory_equal(a, (uint32_t *)whole.arguments[0] + first, count * sizeof *a);
        assert_memory_equal(b, (uint32_t *)whole.arguments[1] + first, count * sizeof *b);
        for (size_t i = 0; i < count; i++) {
            const uint64_t number = MIN(whole.first + first + i, part.count - 1), row = number / SWEEP_ROW;
            assert_int_equal(b[i], row / 16 * SWEEP_ROW + number % SWEEP_ROW);
            assert_int_equal(a[i] ^ b[i], row % 16 * 16);
        }
    }
    for (unsigned k = 0; k < form.argument_count; k++) {
        free(whole.arguments[k]);
        free(drawn.arguments[k]);
    }
}

static void blocks_fit_the_largest_allocation(void **state)
{
    (void)state;
    const struct sweep_form form = { .argument_count = 1, .arguments = { F64 }, .results = { F64 } };
    const struct compiled_form compiled = { .form = &form,
                                            .widths = { 1, 2, 3, 4, 8, 16 },
                                            .width_count = WIDTH_COUNT };
    const struct sweep_part part = { .count = 1 << 30, .fill = fill_with_numbers };
    for (cl_ulong limit = 1 << 20; limit <= 64 << 20; limit *= 2) {
        const struct device small = { .type = CL_DEVICE_TYPE_GPU, .max_allocation = limit };
        assert_in_range(partition_part(NULL, &part, &compiled, &small, LEVEL_STANDARD, 1).largest.size,
                        limit / 4, limit);
    }
}

UNIT_TESTS(cmocka_unit_test(blocks_fit_the_largest_allocation), cmocka_unit_test(each_input_is_judged_once),
           cmocka_unit_test(each_input_reaches_every_lane_beside_distant_ones),
           cmocka_unit_test(each_drawn_row_comes_with_every_flip),
           cmocka_unit_test(counting_reaches_the_last_of_2_to_the_32_inputs))
