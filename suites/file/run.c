/* What a test file needs of a device, and the build of its program. */
#include "suites/file/run.h"

#include "harness/base/text.h"
#include "harness/test/expect.h"

#include <stdlib.h>
#include <string.h>

struct test_definition test_file_definition(const struct test_file *file)
{
    const char *rule = file->expect_build_failure ? "The file's program is refused."
                       : file->section_count      ? "Each kernel gives the outputs that the file lists."
                                                  : "The file's program builds.";
    return (struct test_definition){ .why = file->rule ? file->rule : rule,
                                     .spec = file->clause ? file->clause : "The test file",
                                     .needs = file->needs && *file->needs ? file->needs : NULL,
                                     .cost = 0.3F + 0.1F * (float)file->section_count };
}

static char *owned(struct test *t, char *text)
{
    test_defer(t, free, text);
    return text;
}

void offer_excerpt(struct test *t, const struct test_file *file, const struct section *section)
{
    if (test_reproducing(t))
        trace_test_file(owned(t, test_file_excerpt(file, section)));
}

static void require_name(struct test *t, const char *what, const char *expression, char *name)
{
    if (!regex_is_found(expression, owned(t, name)))
        test_skip(t, "needs a %s whose name matches %s", what, expression);
}

static void require_platform_extensions(struct test *t, const char *list)
{
    const char *offered =
        test_format(t, " %s ", owned(t, platform_text(test_device(t)->platform, CL_PLATFORM_EXTENSIONS)));
    char *rest = test_format(t, "%s", list);
    for (const char *name; (name = strsep(&rest, " \t,"));)
        if (*name && !strstr(offered, test_format(t, " %s ", name)))
            test_skip(t, "needs %s of the platform", name);
}

/* The program is then sure to use it. */
static bool every_section_uses(const struct test_file *file, const char *capability)
{
    size_t using = 0;
    for (size_t s = 0; s < file->section_count; s++) {
        bool uses = false;
        for (size_t i = 0; i < file->sections[s].argument_count; i++)
            uses |= strcmp(or_empty(argument_needs(&file->sections[s].arguments[i])), capability) == 0;
        using += uses;
    }
    return using && using == file->section_count;
}

static void require_device(struct test *t, const struct test_file *file)
{
    static const char *const optional[] = { "images", "int64", "cl_khr_fp16", "cl_khr_fp64" };
    const struct device *device = test_device(t);
    if (file->platform_regex)
        require_name(t, "platform", file->platform_regex, platform_text(device->platform, CL_PLATFORM_NAME));
    if (file->device_regex)
        require_name(t, "device", file->device_regex, device_text(device->id, CL_DEVICE_NAME));
    if (file->platform_extensions)
        require_platform_extensions(t, file->platform_extensions);
    for (size_t i = 0; i < COUNT_OF(optional); i++)
        if (every_section_uses(file, optional[i]))
            test_require(t, optional[i]);
}

/* Of the "1.2" that follows `prefix` in `text`, as 120; or 0. */
static unsigned version_after(const char *text, const char *prefix)
{
    const char *at = strstr(text, prefix);
    if (!at || strspn(at += strlen(prefix), "0123456789.") < 3 || at[0] == '.' || at[1] != '.')
        return 0;
    return 100 * (unsigned)(at[0] - '0') + 10 * (unsigned)(at[2] - '0');
}

/* Unless the options name one, piglit's choice: the latest up to 2.0 that the device and the file allow. */
static unsigned choose_language(struct test *t, const struct test_file *file, const char *options)
{
    const struct device *device = test_device(t);
    /* A device with OpenCL C 3.0 need not have 2.0. This query gives a version with all before it. */
    const unsigned complete =
        MAX(version_after(owned(t, device_text(device->id, CL_DEVICE_OPENCL_C_VERSION)), "OpenCL C "), 120);
    const unsigned named = version_after(options, "-cl-std=CL");
    unsigned chosen = MIN(MIN(complete, 200), file->version_max ? file->version_max : 200);
    chosen = MAX(chosen, file->version_min);
    const unsigned needed[] = { chosen, file->expect_build_failure ? 0 : named };
    for (size_t i = 0; i < COUNT_OF(needed); i++)
        if (needed[i] > (needed[i] >= 300 ? device->c_version : complete))
            test_skip(t, "needs OpenCL C %u.%u", needed[i] / 100, needed[i] / 10 % 10);
    return named ? named : chosen;
}

/* For what cannot go by a route of --via. Returns the error of the first call that fails. */
static cl_int build_directly(struct test *t, const struct test_file *file, const char *options,
                             cl_program *program)
{
    const struct device *device = test_device(t);
    const char *text = memcpy(test_alloc(t, file->program_size + 1), file->program, file->program_size);
    cl_int error = CL_SUCCESS;
    if (file->is_binary) {
        *program = clCreateProgramWithBinary(device->context, 1, &device->id, &file->program_size,
                                             (const unsigned char **)&text, NULL, &error);
        if (error == CL_INVALID_BINARY && file->expect_build_failure)
            return CL_BUILD_PROGRAM_FAILURE;
        CHECK_CREATED(t, "clCreateProgramWithBinary", error);
    } else {
        test_require(t, "compiler");
        *program = clCreateProgramWithSource(device->context, 1, &text, NULL, &error);
        CHECK_CREATED(t, "clCreateProgramWithSource", error);
    }
    test_own_program(t, *program);
    if (file->expect_build_failure)
        trace_refusal(CL_BUILD_PROGRAM_FAILURE,
                      file->is_binary ? CL_INVALID_BINARY : CL_INVALID_BUILD_OPTIONS);
    return clBuildProgram(*program, 1, &device->id, options, NULL, NULL);
}

static bool has_non_uniform_groups(struct test *t, unsigned language, const char *options)
{
    cl_bool offered = language >= 200 && !strstr(options, "-cl-uniform-work-group-size");
    if (offered && test_device(t)->version >= 300) /* a test of its own judges a query that fails */
        clGetDeviceInfo(test_device(t)->id, CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT, sizeof offered,
                        &offered, NULL);
    return offered;
}

static void free_file(void *file)
{
    test_file_free(file);
}

void test_file_run(struct test *t, struct test_file *file)
{
    test_defer(t, free_file, file);
    if (file->problem)
        test_error(t, "%s", file->problem);
    require_device(t, file);
    const char *own = or_empty(file->options), *users = test_build_options(t);
    const unsigned language = choose_language(t, file, test_format(t, "%s %s", users, own));
    if (language > 100 && !strstr(own, "-cl-std") && !strstr(users, "-cl-std"))
        own = test_format(t, "%s%s-cl-std=CL%u.%u", own, *own ? " " : "", language / 100, language / 10 % 10);
    const char *options = test_format(t, "%s%s%s", own, *users ? " " : "", users);
    struct launch launch = { .file = file, .non_uniform = has_non_uniform_groups(t, language, options) };

    offer_excerpt(t, file, NULL);
    if (file->expect_build_failure) {
        const cl_int error = build_directly(t, file, options, &launch.program);
        const bool also_right = error == (file->is_binary ? CL_INVALID_BINARY : CL_INVALID_BUILD_OPTIONS);
        expect_refusal(t, "the build", error, also_right ? error : CL_BUILD_PROGRAM_FAILURE);
        return;
    }
    const double begin = monotonic_seconds();
    if (file->is_binary)
        CHECK_CREATED(t, "clBuildProgram", build_directly(t, file, options, &launch.program));
    else
        launch.program =
            test_program(t, (struct source){ .prelude = file->program, .options = own, .bare = true });
    launch.build_seconds = monotonic_seconds() - begin;

    if (!file->section_count) {
        if (file->config.kernel)
            test_kernel(t, launch.program, file->config.kernel);
        test_checked(t, 1);
    }
    for (size_t i = 0; i < file->section_count; i++) {
        launch.section = &file->sections[i];
        test_case(t, launch_section, &launch, "%s", launch.section->name);
    }
}
