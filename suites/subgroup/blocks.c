/* subgroup/intel_block_read/TYPE/PLACE and intel_block_write: a sub-group moves rows of memory at once. */
#include "suites/engines/tally.h"

enum { MOST_WIDTH = 16, GROUP_SIZE = 64 };
enum place { IN_BUFFER, IN_LOCAL, IN_IMAGE, PLACE_COUNT };

static const struct block_type {
    const char *name;
    enum scalar type;
    const char *suffix;
    unsigned widest;
    const char *extension;
} block_types[] = {
    { "u8", U8, "_uc", 16, "cl_intel_subgroups_char" },
    { "u16", U16, "_us", 8, "cl_intel_subgroups_short" },
    { "u32", U32, "", 8, "cl_intel_subgroups" },
    { "u32_ui", U32, "_ui", 8, "cl_intel_subgroups_short" },
    { "u64", U64, "_ul", 8, "cl_intel_subgroups_long" },
};

struct block_test {
    enum place place;
    bool reading;
};

struct blocks {
    const struct block_type *row;
    enum place place;
    bool reading;
    cl_kernel kernel;
    size_t group_size, groups, bytes;
    cl_uint width; /* rows in a block */
};

static cl_kernel block_kernel(struct test *t, const struct blocks *blocks)
{
    static const char *const place_macros[PLACE_COUNT] = { "IN_BUFFER", "IN_LOCAL", "IN_IMAGE" };
    struct text prelude = { 0 };
    test_append(t, &prelude, "#define T %s\n#define SUFFIX %s\n#define %s\n%s#define ALL_WIDTHS MOVE(, 1)",
                scalars[blocks->row->type].opencl, blocks->row->suffix, place_macros[blocks->place],
                blocks->reading ? "#define READING\n" : "");
    for (unsigned width = 2; width <= blocks->row->widest; width *= 2)
        test_append(t, &prelude, " MOVE(%u, %u)", width, width);
    const struct source source = { prelude.data, { "subgroup/blocks.cl" }, .modern = true };
    return test_kernel(t, test_program(t, source), "move_blocks");
}

/* Block functions convert nothing, so one format with 4 bytes a pixel serves every type. */
static cl_mem new_image(struct test *t, const struct blocks *blocks, void *content, size_t region[3])
{
    const cl_image_format format = { CL_RGBA, CL_UNSIGNED_INT8 };
    region[1] = blocks->groups * MOST_WIDTH;
    region[0] = blocks->bytes / region[1] / 4;
    const cl_image_desc description = { CL_MEM_OBJECT_IMAGE2D, region[0], .image_height = region[1] };
    cl_int error;
    cl_mem image = clCreateImage(test_device(t)->context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, &format,
                                 &description, content, &error);
    CHECK_CREATED(t, "clCreateImage", error);
    return test_own_memory(t, image);
}

/* Copies what the kernel should move: the first `width` rows of the block of each sub-group. */
static void move_rows(const struct blocks *blocks, size_t size, const char *from, char *to)
{
    const size_t element = scalars[blocks->row->type].size;
    const bool image = blocks->place == IN_IMAGE;
    for (size_t group = 0; group < blocks->groups; group++) {
        for (size_t first = 0; first + size <= blocks->group_size; first += size) {
            const size_t start =
                group * blocks->group_size * MOST_WIDTH + (image ? first : first * MOST_WIDTH);
            for (size_t row = 0; row < blocks->width; row++) {
                const size_t offset = (start + row * (image ? blocks->group_size : size)) * element;
                memcpy(to + offset, from + offset, size * element);
            }
        }
    }
}

static void check_width(struct test *t, const void *context)
{
    const struct blocks *blocks = context;
    char *source = test_random_bytes(t, blocks->bytes), *target = test_random_bytes(t, blocks->bytes);
    char *in_blocks = blocks->reading ? source : target;
    size_t region[3] = { 0, 0, 1 };
    cl_mem block_memory = blocks->place == IN_IMAGE ? new_image(t, blocks, in_blocks, region)
                                                    : test_input_buffer(t, in_blocks, blocks->bytes);
    cl_mem plain = test_input_buffer(t, blocks->reading ? target : source, blocks->bytes);
    cl_mem told = test_buffer(t, blocks->groups * blocks->group_size * sizeof(cl_uint));
    TEST_ARGS(t, blocks->kernel, ARG(block_memory), ARG(plain),
              ARG_LOCAL(blocks->place == IN_LOCAL ? blocks->bytes / blocks->groups : sizeof(cl_uint4)),
              ARG(told), ARG(blocks->width));
    test_launch(t, blocks->kernel, GRID_1D(blocks->groups * blocks->group_size, blocks->group_size));

    const size_t size = *(cl_uint *)test_read(t, told);
    if (size == 0)
        test_fail(t, "get_max_sub_group_size() is 0");
    if (blocks->group_size % size ||
        (blocks->place == IN_IMAGE && size * scalars[blocks->row->type].size % 4))
        test_skip(t, "needs full sub-groups whose blocks start on 32-bit boundaries");
    void *got;
    if (blocks->reading || blocks->place != IN_IMAGE) {
        got = test_read(t, blocks->reading ? plain : block_memory);
    } else {
        got = test_alloc(t, blocks->bytes);
        CHECK_CL(t, clEnqueueReadImage(test_queue(t), block_memory, CL_TRUE, (size_t[3]){ 0 }, region, 0, 0,
                                       got, 0, NULL, NULL));
    }
    move_rows(blocks, size, source, target);
    test_doing(t, "blocks of %u rows, in sub-groups of %zu", blocks->width, size);
    const enum scalar type = blocks->row->type;
    /* A CPU's sub-groups follow its vector width. */
    compare_array(t, &(struct compared_array){ "the destination", type, got, target,
                                               blocks->bytes / scalars[type].size, COUNT_VARIES });
}

static void test_blocks(struct test *t)
{
    const struct block_test *test = TEST_PARAMETERS(t, struct block_test);
    struct blocks blocks = { test_definition(t)->row, test->place, .reading = test->reading };
    if (blocks.place != IN_BUFFER)
        test_require(t, blocks.place == IN_IMAGE ? "images" : "cl_intel_subgroup_local_block_io");
    blocks.kernel = block_kernel(t, &blocks);
    blocks.group_size = test_group_size(t, blocks.kernel, GROUP_SIZE);
    if (blocks.group_size < GROUP_SIZE)
        test_skip(t, "needs work-groups of %d", GROUP_SIZE);
    blocks.groups = test_size(t, 2, 64, 128);
    blocks.bytes = blocks.groups * blocks.group_size * MOST_WIDTH * scalars[blocks.row->type].size;
    /* With no rows: this skips before a partial sub-group can use a block, which is undefined. */
    check_width(t, &blocks);
    for (blocks.width = 1; blocks.width <= blocks.row->widest; blocks.width *= 2)
        test_case(t, check_width, &blocks, "width_%u", blocks.width);
}

TESTS(subgroup_blocks)
{
    static const char *const place_names[PLACE_COUNT] = { "buffer", "local", "image" };
    for (size_t type = 0; type < COUNT_OF(block_types); type++)
        for (int i = 0; i < 2 * PLACE_COUNT; i++)
            catalog_add(
                (struct test_definition){
                    .run = test_blocks,
                    .why = "A block is moved row by row, and nothing beside it changes.",
                    .spec = block_types[type].extension,
                    .needs = block_types[type].extension,
                    .row = &block_types[type],
                    .parameters = PARAMETERS(struct block_test, .place = i / 2, .reading = i % 2),
                    .smoke = i / 2 == IN_BUFFER },
                "subgroup/intel_block_%s/%s/%s", i % 2 ? "read" : "write", block_types[type].name,
                place_names[i / 2]);
}
