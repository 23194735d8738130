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

static void loads_stay_inside(struct test *t)
{
    const enum scalar type = test_definition(t)->variant[0];
    const size_t element = scalars[type].size;
    cl_program program = test_program(t, (struct source){ .files = { "vector/buffer_end.cl" } });
    cl_kernel kernel = test_kernel(t, program, test_format(t, "last_%s", scalars[type].opencl));
    uint8_t *page = page_before_hole(t);
    cl_int error;
    cl_mem in = clCreateBuffer(test_device(t)->context, CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR, page_size(),
                               page, &error);
    CHECK_CREATED(t, "clCreateBuffer", error);
    test_own_memory(t, in);

    for (unsigned i = 1; i < WIDTH_COUNT; i++) {
        const cl_uint width = vector_widths[i];
        test_doing(t, "loading the last %u elements of a buffer that ends with its page", width);
        cl_mem out = test_buffer(t, width * element);
        TEST_ARGS(t, kernel, ARG(in), ARG_VALUE(cl_uint, page_size() / element), ARG(out), ARG(width));
        test_launch(t, kernel, GRID_1D(1, 1));
        expect_values(t, "the vector", type, test_read(t, out), page + page_size() - width * element, width);
    }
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
                                      .variant = { types[i] },
                                      .cost = 0.2f,
                                      .group = "vector/buffer_end" },
            "vector/%s/%s/buffer_end", types[i] == F16 ? "vload_half" : "vload", scalars[types[i]].name);
}
