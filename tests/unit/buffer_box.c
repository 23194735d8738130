/* Box copies and fills, against the offset of each single byte. */
#include "reference/box.h"
#include "reference/random.h"
#include "tests/unit/unit.h"

#include <string.h>

enum { SIZE = 4096 };

static struct view random_view(struct random *random, uint8_t *memory, const size_t extent[3], size_t element)
{
    const size_t row_pitch = extent[0] * element + random_below(random, 5);
    return (struct view){ memory + random_below(random, 9), row_pitch,
                          row_pitch * extent[1] + random_below(random, 5) };
}

static void copies_touch_only_their_box(void **state)
{
    (void)state;
    struct random random = { 4 };
    for (int round = 0; round < 500; round++) {
        uint8_t source[SIZE], got[SIZE], expected[SIZE];
        random_fill(&random, source, SIZE);
        random_fill(&random, got, SIZE);
        memcpy(expected, got, SIZE);
        const size_t element = 1 + random_below(&random, 4);
        const size_t extent[3] = { 1 + random_below(&random, 9), 1 + random_below(&random, 7),
                                   1 + random_below(&random, 5) };
        const struct view from = random_view(&random, source, extent, element),
                          to = random_view(&random, got, extent, element);
        box_copy(to, from, extent, element);

        const size_t width = extent[0] * element;
        size_t last = 0;
        for (size_t i = 0; i < width * extent[1] * extent[2]; i++) {
            const size_t x = i % width, y = i / width % extent[1], z = i / width / extent[1];
            last = x + y * to.row_pitch + z * to.slice_pitch;
            expected[to.data - got + last] = from.data[x + y * from.row_pitch + z * from.slice_pitch];
        }
        assert_memory_equal(got, expected, SIZE);
        assert_int_equal(box_span(to, extent, element), last + 1);
    }
}

static void fills_repeat_and_stop(void **state)
{
    (void)state;
    const uint8_t pattern[] = { 1, 2, 3, 4 };
    for (size_t size = sizeof pattern; size < 200; size += sizeof pattern) {
        uint8_t got[256] = { 0 };
        pattern_fill(got, size, pattern, sizeof pattern);
        for (size_t i = 0; i < sizeof got; i++)
            assert_int_equal(got[i], i < size ? i % 4 + 1 : 0);
    }
}

UNIT_TESTS(cmocka_unit_test(copies_touch_only_their_box), cmocka_unit_test(fills_repeat_and_stop))
