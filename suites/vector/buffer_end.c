/*
 * Loads that end where their buffer does. One that reads too much gives the right value all the same, so the
 * buffer lies in host memory before a page that cannot be read: a driver that works in place then crashes.
 */
#include "harness/test/expect.h"

#include <sys/mman.h>
#include <unistd.h>

static size_t page_size(void)
{
    return (size_t)sysconf(_SC_PAGESIZE);
}

static void unmap_pages(void *pages)
{
    munmap(pages, 2 * page_size());
}

/* A page of bytes that make normal numbers of every type, which no conversion changes. */
static uint8_t *page_before_hole(struct test *t)
{
    uint8_t *page = mmap(NULL, 2 * page_size(), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (page == MAP_FAILED)
        test_error(t, "the host has no room for two pages");
    test_defer(t, unmap_pages, page);
    if (mprotect(page + page_size(), page_size(), PROT_NONE) != 0)
        test_error(t, "the host cannot protect a page");
    for (size_t i = 0; i < page_size(); i++)
        page[i] = 4 + random_below(test_random(t), 60);
    return page;
}

struct buffer_end_test {
    enum scalar type;
};

struct last_load {
    cl_kernel kernel;
    cl_mem in;
    const uint8_t *page;
    cl_uint width;
};

static void load_last_vector(struct test *t, const void *context)
{
    const struct last_load *load = context;
    const enum scalar type = TEST_PARAMETERS(t, struct buffer_end_test)->type;
    const size_t size = load->width * scalars[type].size;
    test_doing(t, "loading the last %u elements of a buffer that ends with its page", load->width);
    cl_mem out = test_buffer(t, size);
    TEST_ARGS(t, load->kernel, ARG(load->in), ARG_VALUE(cl_uint, page_size() / scalars[type].size), ARG(out),
              ARG(load->width));
    test_launch(t, load->kernel, GRID_1D(1, 1));
    expect_values(t, "the vector", type, test_read(t, out), load->page + page_size() - size, load->width);
}

static void loads_stay_inside(struct test *t)
{
    const enum scalar type = TEST_PARAMETERS(t, struct buffer_end_test)->type;
    cl_program program = test_program(t, (struct source){ .files = { "vector/buffer_end.cl" } });
    cl_kernel kernel = test_kernel(t, program, test_format(t, "last_%s", scalars[type].opencl));
    uint8_t *page = page_before_hole(t);
    cl_int error;
    cl_mem in = clCreateBuffer(test_device(t)->context, CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR, page_size(),
                               page, &error);
    CHECK_CREATED(t, "clCreateBuffer", error);
    test_own_memory(t, in);

    for (unsigned i = 1; i < WIDTH_COUNT; i++)
        test_case(t, load_last_vector, &(struct last_load){ kernel, in, page, vector_widths[i] }, "v%u",
                  vector_widths[i]);
}

TESTS(vector_buffer_end)
{
    static const enum scalar types[] = { U8, U16, U32, U64, F16, F32 };
    for (size_t i = 0; i < COUNT_OF(types); i++)
        catalog_add(
            (struct test_definition){ .run = loads_stay_inside,
                                      .why = "A vector load reads its elements and nothing after them.",
                                      .spec = "OpenCL C, Vector Data Load and Store Functions",
                                      .needs = types[i] == U64 ? scalars[U64].needs : NULL,
                                      .parameters = PARAMETERS(struct buffer_end_test, .type = types[i]),
                                      .cost = 0.2f,
                                      .group = "vector/buffer_end" },
            "vector/%s/%s/buffer_end", types[i] == F16 ? "vload_half" : "vload", scalars[types[i]].name);
}
