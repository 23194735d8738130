/* Copies between two sub-buffers that overlap only by way of their origins in the parent. */
#include "suites/buffer/store.h"

enum { SIZE = 8 };

struct overlap_test {
    bool rect;
};

static cl_int try_copy(struct test *t, cl_mem from, cl_mem to, size_t from_offset, size_t to_offset)
{
    if (!TEST_PARAMETERS(t, struct overlap_test)->rect)
        return clEnqueueCopyBuffer(test_queue(t), from, to, from_offset, to_offset, SIZE, 0, NULL, NULL);
    const size_t row = 2 * test_device(t)->base_alignment; /* all of a sub-buffer */
    return clEnqueueCopyBufferRect(test_queue(t), from, to, (size_t[3]){ from_offset },
                                   (size_t[3]){ to_offset }, (size_t[3]){ SIZE, 1, 1 }, row, 0, row, 0, 0,
                                   NULL, NULL);
}

static void overlap_is_refused(struct test *t, const void *context)
{
    const bool *to_later = context;
    const size_t step = test_device(t)->base_alignment;
    const struct store parent = random_store(t, STORAGE_BUFFER, 4 * step);
    cl_mem early = create_sub_buffer(t, parent.memory, step, 2 * step);
    cl_mem late = create_sub_buffer(t, parent.memory, 2 * step, 2 * step);
    /* In the parent, the two regions share one byte. */
    EXPECT_REFUSAL(t, "the error code",
                   *to_later ? try_copy(t, early, late, step, SIZE - 1)
                             : try_copy(t, late, early, SIZE - 1, step),
                   CL_MEM_COPY_OVERLAP);
    expect_store(t, "the parent, after a refused command", &parent);
}

static void both_directions(struct test *t)
{
    test_case(t, overlap_is_refused, &(bool){ true }, "to_later");
    test_case(t, overlap_is_refused, &(bool){ false }, "to_earlier");
}

TESTS(buffer_sibling_overlap)
{
    for (int rect = 0; rect <= 1; rect++)
        catalog_add(
            (struct test_definition){
                .run = both_directions,
                .why = "A copy between overlapping sub-buffers is refused and changes nothing.",
                .spec = "API, Reading, Writing and Copying Buffer Objects",
                .parameters = PARAMETERS(struct overlap_test, .rect = rect),
                .cost = 0.01f },
            "buffer/error/%s/sibling_overlap", rect ? "rect" : "copy");
}
