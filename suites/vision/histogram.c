/* Histograms of bytes, counted with local atomics. */
#include "suites/vision/vision.h"

enum { PIXELS_PER_PART = 1 << 14 };

/* On noise the counters are seldom contended; on two tones always. */
enum content { NOISE, TWO_TONES, CONTENT_COUNT };

struct histogram_parameters {
    enum content content;
};

static void expect_counts(const void *context, size_t row, unsigned thread, double *values, double *radii)
{
    (void)thread;
    (void)radii;
    struct picture picture = picture_of(context, row);
    histogram(&picture, values);
}

static struct workload prepare_histogram(struct test *t, enum trial trial)
{
    struct dims dims = draw_frames(t, trial, 1);
    struct pictures *input = test_alloc(t, sizeof *input);
    *input = draw_pictures(t, dims, BORDER_CONSTANT);
    if (TEST_PARAMETERS(t, struct histogram_parameters)->content == TWO_TONES) {
        int32_t darker = draw_between(t, 0, 254);
        tensor_fill_uniform(t, &input->tensor, darker, darker + 1);
        tensor_upload(t, &input->tensor);
    }

    cl_int pixels = dims.h * dims.w,
           parts = trial == TRIAL_AWKWARD ? draw_between(t, 1, 3) : DIVIDE_UP(pixels, PIXELS_PER_PART);
    struct tensor partial = tensor_output(t, U32, (struct dims){ dims.n, 1, parts, HISTOGRAM_BINS }, NHWC);
    struct tensor output = tensor_output(t, U32, (struct dims){ dims.n, 1, 1, HISTOGRAM_BINS }, NHWC);
    const char *prelude = test_format(t, "#define BINS %d", HISTOGRAM_BINS);
    cl_kernel count = vision_kernel(t, prelude, "vision/histogram.cl", "vision_count");
    cl_kernel merge = vision_kernel(t, prelude, "vision/histogram.cl", "vision_merge");
    PASS_ARGS(t, count, ARG(partial.buffer), ARG(input->tensor.buffer), ARG(pixels), ARG(parts));
    PASS_ARGS(t, merge, ARG(output.buffer), ARG(partial.buffer), ARG(parts));

    _Static_assert(HISTOGRAM_BINS % WORKLOAD_GROUP == 0, "the merge has no spare work-items");
    return (struct workload){ .description = test_format(t, "%s, in %d parts", dims_text(t, dims), parts),
                              .passes = { pass_of_groups(t, count, (size_t)dims.n * parts),
                                          pass_of_items(t, merge, tensor_count(&output)) },
                              .output = output,
                              .expect = expect_counts,
                              .context = input,
                              .bytes = tensor_traffic(&input->tensor) };
}

TESTS(vision_histograms)
{
    static const char *const names[CONTENT_COUNT] = { [NOISE] = "noise", [TWO_TONES] = "two_tones" };
    for (int content = 0; content < CONTENT_COUNT; content++)
        workload_add((struct test_definition){ .why = "Every pixel is counted once, in its own bin.",
                                               .spec = "OpenCL C, Atomic Functions",
                                               .parameters = PARAMETERS(struct histogram_parameters,
                                                                        .content = content),
                                               .races = true,
                                               .group = "vision/histogram",
                                               .smoke = content == NOISE },
                     prepare_histogram, FIGURE_BYTES, "vision/histogram/%s", names[content]);
}
