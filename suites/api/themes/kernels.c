/* Arguments as a kernel's state, attributes, clones, and a kernel's own memory. workgroup/argument has each
 * type by value. */
#include "suites/api/themes/theme.h"

#include <ctype.h>

static void launch(struct scene *s, cl_kernel kernel, size_t items, size_t group)
{
    OK(s,
       clEnqueueNDRangeKernel(scene_queue(s), kernel, 1, NULL, &items, group ? &group : NULL, 0, NULL, NULL));
}

static size_t largest_group(struct scene *s, cl_kernel kernel)
{
    size_t size;
    const size_t *along = ASK_ARRAY(s, &size, clGetDeviceInfo, s->device, CL_DEVICE_MAX_WORK_ITEM_SIZES);
    const size_t most =
        ASK(s, size_t, clGetKernelWorkGroupInfo, kernel, s->device, CL_KERNEL_WORK_GROUP_SIZE);
    must_lie_in(s, "CL_KERNEL_WORK_GROUP_SIZE", (int64_t)most, 1,
                (int64_t)ASK_DEVICE(s, size_t, CL_DEVICE_MAX_WORK_GROUP_SIZE));
    return most < *along ? most : *along;
}

/* Every other argument is unused, and a compiler may drop those. */
static void kinds_mix(struct scene *s, int unused)
{
    (void)unused;
    const char *source = "kernel void all_kinds(image2d_t no_image, image2d_t image, sampler_t no_sampler, "
                         "sampler_t sampler, char no_char, ushort small,\n"
                         "                local uint *no_local, local uint *shared, constant uint *no_table, "
                         "constant uint *table,\n"
                         "                global uint *no_buffer, global uint *out, uint4 no_vector, uint3 "
                         "vector, write_only image2d_t no_target)\n"
                         "{\n"
                         "    int i = get_global_id(0);\n"
                         "    shared[get_local_id(0)] = table[i];\n"
                         "    barrier(CLK_LOCAL_MEM_FENCE);\n"
                         "    out[i] = as_uint(convert_uchar4(read_imageui(image, sampler, (int2)(i - 1, "
                         "0)))) + shared[0] + small * vector.z;\n"
                         "}\n";
    cl_mem image = scene_image(s, 1), other_image = scene_image(s, 2), target = scene_image(s, 3);
    cl_mem table = scene_buffer(s, 4), other = scene_buffer(s, 5), spare = scene_buffer(s, 6),
           out = scene_buffer(s, 7);
    cl_sampler edge = CREATE(s, A_SAMPLER, clCreateSampler, s->context, CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE,
                             CL_FILTER_NEAREST);
    cl_sampler border =
        CREATE(s, A_SAMPLER, clCreateSampler, s->context, CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST);
    const cl_char tiny = 9;
    const cl_ushort small = 50001;
    const cl_uint4 ones = { { 1, 1, 1, 1 } }, vector = { { 2, 3, 77777, 5 } };
    const struct {
        size_t size;
        const void *value;
    } arguments[] = { { sizeof image, &other_image },
                      { sizeof image, &image },
                      { sizeof edge, &border },
                      { sizeof edge, &edge },
                      { sizeof tiny, &tiny },
                      { sizeof small, &small },
                      { 12, NULL },
                      { sizeof(cl_uint), NULL },
                      { sizeof table, &other },
                      { sizeof table, &table },
                      { sizeof out, &spare },
                      { sizeof out, &out },
                      { sizeof ones, &ones },
                      { sizeof vector, &vector },
                      { sizeof target, &target } };
    cl_kernel kernel = scene_kernel(s, scene_program(s, source, ""), "all_kinds");
    for (cl_uint i = LENGTH(arguments); i-- > 0;)
        OK(s, clSetKernelArg(kernel, i, arguments[i].size, arguments[i].value));
    launch(s, kernel, WORDS, 1);
    cl_uint *expected = scene_words(s, 4), *pixels = scene_words(s, 1);
    for (size_t i = 0; i < WORDS; i++)
        expected[i] += pixels[i ? i - 1 : 0] + small * vector.s[2];
    must_hold(s, "the kernel's output", scene_queue(s), out, expected);
}

struct layout {
    const char *name;
    const char *attribute; /* of each struct, with %u for its size */
    unsigned sizes[12];    /* up to a 0 */
};

static const struct layout layouts[] = {
    { "odd_sizes", "packed", { 1, 2, 3, 5, 6, 7, 9, 15, 17, 33, 63 } },
    { "aligned", "aligned(%u)", { 2, 64, 4, 32, 8, 16 } },
};

/* Structs of bytes, each after a char that spoils its alignment. All fit the embedded profile's 256 bytes. */
static void structs_arrive_whole(struct scene *s, int variant)
{
    const struct layout *layout = &layouts[variant];
    const char *types = "", *parameters = "", *body = "";
    unsigned total = 0;
    for (const unsigned *size = layout->sizes; *size; total += 1 + *size++) {
        types = scene_text(s, "%stypedef struct __attribute__((%s)) { uchar bytes[%u]; } s%u;\n", types,
                           scene_text(s, layout->attribute, *size), *size, *size);
        parameters = scene_text(s, "%s, uchar c%u, s%u a%u", parameters, *size, *size, *size);
        body = scene_text(s, "%s    *out++ = c%u;\n    for (int i = 0; i < %u; i++) *out++ = a%u.bytes[i];\n",
                          body, *size, *size, *size);
    }
    cl_program program = scene_program(
        s, scene_text(s, "%skernel void unpack(global uchar *out%s)\n{\n%s}\n", types, parameters, body), "");
    cl_kernel kernel = scene_kernel(s, program, "unpack");
    cl_mem out = scene_buffer(s, 1);
    SET_ARGUMENT(s, kernel, 0, out);
    /* The host's copies lie at any address, and are overwritten as soon as they are set. */
    unsigned char *bytes = (unsigned char *)scene_words(s, 2), *next = bytes;
    cl_uint *expected = memcpy(scene_words(s, 1), bytes, total);
    for (cl_uint i = 0; layout->sizes[i / 2]; i++) {
        const size_t size = i % 2 ? layout->sizes[i / 2] : 1;
        OK(s, clSetKernelArg(kernel, 1 + i, size, next));
        next = (unsigned char *)memset(next, 0, size) + size;
    }
    launch(s, kernel, 1, 0);
    must_hold(s, "the arguments' bytes", scene_queue(s), out, expected);
}

static void change_arguments_at_random(struct scene *s, bool cloning)
{
    enum { KERNELS = 3 };
    cl_program program = scene_program(s, advance_source, "");
    cl_kernel kernels[KERNELS];
    cl_mem buffers[KERNELS];
    cl_uint *models[KERNELS], buffer_of[KERNELS], add_of[KERNELS];
    for (cl_uint i = 0; i < KERNELS; i++) {
        kernels[i] = advance_kernel(s, program, buffers[i] = scene_buffer(s, i), add_of[i] = i);
        models[buffer_of[i] = i] = scene_words(s, i);
    }
    for (unsigned step = 0; step < 100 * s->effort; step++) {
        const unsigned k = scene_random(s, KERNELS), action = scene_random(s, 8);
        if (action == 0)
            OK(s, clSetKernelArg(kernels[k], 0, sizeof(cl_mem), NULL));
        if (action <= 1) {
            buffer_of[k] = scene_random(s, KERNELS);
            SET_ARGUMENT(s, kernels[k], 0, buffers[buffer_of[k]]);
        } else if (action <= 3) {
            add_of[k] = scene_random(s, UINT32_MAX);
            SET_ARGUMENT(s, kernels[k], 1, add_of[k]);
        } else if (action == 4 && cloning) {
            const unsigned to = (k + 1) % KERNELS;
            cl_kernel clone = CREATE(s, A_KERNEL, clCloneKernel, kernels[k]);
            scene_release(s, kernels[to]);
            kernels[to] = clone;
            buffer_of[to] = buffer_of[k];
            add_of[to] = add_of[k];
        } else {
            launch(s, kernels[k], WORDS, 0);
            advance_words(models[buffer_of[k]], add_of[k]);
        }
    }
    for (size_t i = 0; i < KERNELS; i++)
        must_hold(s, "a buffer after random settings and launches", scene_queue(s), buffers[i], models[i]);
}

static void arguments_stay_until_changed(struct scene *s, int unused)
{
    (void)unused;
    change_arguments_at_random(s, false);
}

static void clones_go_their_own_way(struct scene *s, int unused)
{
    (void)unused;
    change_arguments_at_random(s, true);
}

static const char reverse_source[] =
    "kernel void reverse(global uint *words, local uint *first, local uint *second, uint count)\n"
    "{\n"
    "    for (uint i = 0; i < count; i++) first[i] = words[i];\n"
    "    for (uint i = 0; i < count; i++) second[i] = ~words[i];\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    for (uint i = 0; i < count; i++) words[i] = first[count - 1 - i] + 2 * second[i];\n"
    "}\n";

static void set_reversal(struct scene *s, cl_kernel kernel, cl_mem buffer, cl_uint count)
{
    SET_ARGUMENT(s, kernel, 0, buffer);
    OK(s, clSetKernelArg(kernel, 1, count * sizeof count, NULL));
    OK(s, clSetKernelArg(kernel, 2, count * sizeof count, NULL));
    SET_ARGUMENT(s, kernel, 3, count);
}

static void must_reverse(struct scene *s, cl_kernel kernel, cl_mem buffer, cl_uint count)
{
    cl_uint *before = scene_words(s, 1), *expected = scene_words(s, 1);
    for (cl_uint i = 0; i < count; i++)
        expected[i] = before[count - 1 - i] + 2 * ~before[i];
    launch(s, kernel, 1, 1);
    must_hold(s, "words that passed through two local arguments", scene_queue(s), buffer, expected);
}

static void local_arguments_change_size(struct scene *s, int unused)
{
    (void)unused;
    const cl_uint counts[] = { 1, 100, 3, 128, 33 };
    cl_kernel kernel = scene_kernel(s, scene_program(s, reverse_source, ""), "reverse");
    for (size_t i = 0; i < LENGTH(counts); i++) {
        cl_mem buffer = scene_buffer(s, 1);
        set_reversal(s, kernel, buffer, counts[i]);
        must_reverse(s, kernel, buffer, counts[i]);
    }
}

static void clone_has_local_sizes(struct scene *s, int unused)
{
    (void)unused;
    cl_kernel kernel = scene_kernel(s, scene_program(s, reverse_source, ""), "reverse");
    cl_mem buffer = scene_buffer(s, 1);
    set_reversal(s, kernel, buffer, 100);
    cl_kernel clone = CREATE(s, A_KERNEL, clCloneKernel, kernel);
    set_reversal(s, kernel, scene_buffer(s, 2), 1);
    must_reverse(s, clone, buffer, 100);
}

static void clone_is_a_new_kernel(struct scene *s, int unused)
{
    (void)unused;
    cl_program program = scene_program(s, advance_source, "");
    cl_mem buffer = scene_buffer(s, 1);
    cl_kernel kernel = advance_kernel(s, program, buffer, 5);
    OK(s, clRetainKernel(kernel));
    cl_kernel clone = CREATE(s, A_KERNEL, clCloneKernel, scene_own(s, A_KERNEL, kernel));
    must_equal(s, "the clone's reference count",
               ASK(s, cl_uint, clGetKernelInfo, clone, CL_KERNEL_REFERENCE_COUNT), 1);
    must_equal(s, "the original's reference count",
               ASK(s, cl_uint, clGetKernelInfo, kernel, CL_KERNEL_REFERENCE_COUNT), 2);
    must_be(s, "the clone's CL_KERNEL_PROGRAM", ASK(s, cl_program, clGetKernelInfo, clone, CL_KERNEL_PROGRAM),
            program, "the original's");
    scene_release(s, kernel);
    scene_release(s, kernel);
    scene_release(s, program);
    must_say(s, "the clone's name", ASK_TEXT(s, clGetKernelInfo, clone, CL_KERNEL_FUNCTION_NAME), "advance");
    launch(s, clone, WORDS, 0);
    must_hold(s, "the result of a clone that has outlived the original", scene_queue(s), buffer,
              advance_words(scene_words(s, 1), 5));
}

static void clone_lacks_unset_arguments(struct scene *s, int unused)
{
    (void)unused;
    const cl_uint add = 5;
    cl_mem buffer = scene_buffer(s, 1);
    cl_kernel kernel = scene_kernel(s, scene_program(s, advance_source, ""), "advance");
    SET_ARGUMENT(s, kernel, 0, buffer);
    cl_kernel clone = CREATE(s, A_KERNEL, clCloneKernel, kernel);
    SET_ARGUMENT(s, kernel, 1, add);
    must_give(s, "the launch of a clone whose second argument was never set",
              clEnqueueNDRangeKernel(scene_queue(s), clone, 1, NULL, &(size_t){ WORDS }, NULL, 0, NULL, NULL),
              CL_INVALID_KERNEL_ARGS);
    SET_ARGUMENT(s, clone, 1, add);
    launch(s, clone, WORDS, 0);
    must_hold(s, "the clone's result", scene_queue(s), buffer, advance_words(scene_words(s, 1), add));
}

struct attributed {
    const char *name;
    const char *attributes[3];
    size_t required[3];
};

static const struct attributed attributed_kernels[] = {
    { .name = "none" },
    { "required_size", { "reqd_work_group_size(1,1,1)" }, { 1, 1, 1 } },
    { "size_hint", .attributes = { "work_group_size_hint(4,2,1)" } },
    { "type_hint", .attributes = { "vec_type_hint(float4)" } },
    { "all",
      { "vec_type_hint(int)", "reqd_work_group_size(2,3,1)", "work_group_size_hint(2,3,1)" },
      { 2, 3, 1 } },
};

static const char *const attribute_rows[] = { "declared" };

static void build_attributed_kernels(struct scene *s, int unused)
{
    (void)unused;
    const char *source = "";
    scene_needs(s, ASK_DEVICE(s, size_t, CL_DEVICE_MAX_WORK_GROUP_SIZE) >= 6, "work-groups of 6");
    for (const struct attributed *k = attributed_kernels; k < attributed_kernels + LENGTH(attributed_kernels);
         k++) {
        for (size_t i = 0; i < LENGTH(k->attributes) && k->attributes[i]; i++)
            source = scene_text(s, "%s__attribute__(( %s\n))\n", source, k->attributes[i]);
        source = scene_text(s,
                            "%skernel void with_%s(global uint *out)\n{ out[get_global_id(0) + 4 * "
                            "get_global_id(1)] = get_local_size(0) + 10 * get_local_size(1); }\n",
                            source, k->name);
    }
    s->subject = scene_program(s, source, "");
}

/* In any order. Spaces within an attribute are overlooked. */
static void must_quote_attributes(struct scene *s, const struct attributed *k)
{
    const char *text = ASK_TEXT(s, clGetKernelInfo,
                                scene_kernel(s, s->subject, scene_text(s, "with_%s", k->name)),
                                CL_KERNEL_ATTRIBUTES),
               *expected = "";
    char *joined = scene_text(s, "%s", text), *end = joined;
    for (const char *c = text; *c; c++)
        if (!isspace((unsigned char)*c))
            *end++ = *c;
    *end = '\0';
    size_t length = 0;
    bool has_all = true;
    for (size_t i = 0; i < LENGTH(k->attributes) && k->attributes[i]; i++) {
        expected = scene_text(s, "%s%s%s", expected, i ? " " : "", k->attributes[i]);
        has_all &= strstr(joined, k->attributes[i]) != NULL;
        length += strlen(k->attributes[i]);
    }
    must_say(s, "CL_KERNEL_ATTRIBUTES", has_all && length == strlen(joined) ? expected : text, expected);
}

static void one_attribute_is_quoted(struct scene *s, int unused)
{
    (void)unused;
    must_quote_attributes(s, &attributed_kernels[0]);
    must_quote_attributes(s, &attributed_kernels[1]);
}

static void hints_are_quoted(struct scene *s, int unused)
{
    (void)unused;
    for (size_t i = 2; i < LENGTH(attributed_kernels); i++)
        must_quote_attributes(s, &attributed_kernels[i]);
}

static void only_required_size_is_told(struct scene *s, int unused)
{
    (void)unused;
    for (const struct attributed *k = attributed_kernels; k < attributed_kernels + LENGTH(attributed_kernels);
         k++) {
        size_t sizes[3] = { 9, 9, 9 };
        OK(s,
           clGetKernelWorkGroupInfo(scene_kernel(s, s->subject, scene_text(s, "with_%s", k->name)), s->device,
                                    CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof sizes, sizes, NULL));
        for (size_t i = 0; i < 3; i++)
            must_equal(s,
                       scene_text(s, "entry %zu of CL_KERNEL_COMPILE_WORK_GROUP_SIZE of with_%s", i, k->name),
                       (int64_t)sizes[i], (int64_t)k->required[i]);
    }
}

/*
 * Without a local size, the API has no error for a kernel that requires one, but OpenCL C says that the size
 * must be given. So a driver may refuse that launch. One that takes it must run it rightly.
 */
static void must_run_in_groups(struct scene *s, const char *name, const size_t *local, cl_uint sizes_seen)
{
    cl_kernel kernel = scene_kernel(s, s->subject, name);
    cl_mem out = scene_buffer(s, 1);
    SET_ARGUMENT(s, kernel, 0, out);
    const cl_int launch =
        clEnqueueNDRangeKernel(scene_queue(s), kernel, 2, NULL, (size_t[]){ 4, 3 }, local, 0, NULL, NULL);
    const bool declined = !local && launch == CL_INVALID_WORK_GROUP_SIZE;
    if (!local)
        scene_metric(s, "takes_required_size_unasked", !declined);
    must_succeed(s, "clEnqueueNDRangeKernel", declined ? CL_SUCCESS : launch);
    cl_uint *expected = scene_words(s, 1);
    for (size_t i = 0; i < 12 && !declined; i++)
        expected[i] = sizes_seen;
    must_hold(s, "the local sizes that the kernel saw", scene_queue(s), out, expected);
}

static void hint_binds_no_launch(struct scene *s, int unused)
{
    (void)unused;
    must_run_in_groups(s, "with_size_hint", (size_t[]){ 1, 3 }, 31);
}

static void required_size_is_used_unasked(struct scene *s, int unused)
{
    (void)unused;
    must_run_in_groups(s, "with_all", NULL, 32);
}

static const struct scenario attribute_checks[] = { ONE("text", one_attribute_is_quoted),
                                                    ONE("text_of_hints", hints_are_quoted),
                                                    ONE("compile_size", only_required_size_is_told),
                                                    ONE("other_size_than_hint", hint_binds_no_launch),
                                                    ONE("no_size_given", required_size_is_used_unasked),
                                                    { 0 } };

static const char *const size_ranks[] = { "smallest", "8", "largest" };

static void host_knows_required_sub_groups(struct scene *s, int rank)
{
    enum { SUB_GROUP_SIZES_INTEL = 0x4108, SUB_GROUPS = 4 };
    size_t bytes, size = 0;
    const size_t *offered = ASK_ARRAY(s, &bytes, clGetDeviceInfo, s->device, SUB_GROUP_SIZES_INTEL);
    for (const size_t *next = offered; next < offered + bytes / sizeof *offered; next++)
        if (*next && *next <= 64 && (rank == 1 ? *next == 8 : !size || (*next < size) == (rank == 0)))
            size = *next;
    scene_needs(s, size, "that size of sub-group");
    const char *source =
        "__attribute__((intel_reqd_sub_group_size(SIZE))) kernel void count(global uint *out)\n"
        "{ if (get_local_id(0) == 0) out[0] = get_max_sub_group_size(), out[1] = get_num_sub_groups(); }\n";
    const char *options = scene_text(s, "-cl-std=CL%d.0 -D SIZE=%zu", s->version >= 300 ? 3 : 2, size);
    cl_kernel kernel = scene_kernel(s, scene_program(s, source, options), "count");
    const size_t group = SUB_GROUPS * size;
    scene_needs(s, group <= largest_group(s, kernel), "work-groups of four such sub-groups");
    cl_mem out = scene_buffer(s, 1);
    SET_ARGUMENT(s, kernel, 0, out);
    launch(s, kernel, group, group);
    must_hold(s, "the size and number of sub-groups that the kernel saw", scene_queue(s), out,
              memcpy(scene_words(s, 1), (cl_uint[]){ size, SUB_GROUPS }, 2 * sizeof(cl_uint)));
    must_equal(s, "CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE",
               (int64_t)ASK(s, size_t, clGetKernelSubGroupInfo, kernel, s->device,
                            CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, sizeof group, &group),
               (int64_t)size);
    must_equal(s, "CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE",
               (int64_t)ASK(s, size_t, clGetKernelSubGroupInfo, kernel, s->device,
                            CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, sizeof group, &group),
               SUB_GROUPS);
}

struct local_use {
    const char *name;
    const char *kernel;
    size_t own, argument; /* bytes; an argument of 0 is left unset */
};

static const struct local_use local_uses[] = {
    { "variable", "with_variable", 1024, 0 },
    { "argument", "without_variable", 0, 4096 },
    { "both", "with_variable", 1024, 4096 },
    { "odd_argument", "with_variable", 1024, 5001 },
};

static int64_t local_size_with(struct scene *s, cl_kernel kernel, size_t argument)
{
    if (argument)
        OK(s, clSetKernelArg(kernel, 1, argument, NULL));
    return (int64_t)ASK(s, cl_ulong, clGetKernelWorkGroupInfo, kernel, s->device, CL_KERNEL_LOCAL_MEM_SIZE);
}

/* The indices come from memory, so that no part of an array can be left out. */
static void local_memory_is_counted(struct scene *s, int variant)
{
    const struct local_use *use = &local_uses[variant];
    const char *source =
        "void pass(global uint *w, local uint *a)\n"
        "{ a[w[get_local_id(0)]] = w[0]; barrier(CLK_LOCAL_MEM_FENCE); w[get_local_id(0)] = a[w[1]]; }\n"
        "kernel void without_variable(global uint *w, local uint *given) { pass(w, given); }\n"
        "kernel void with_variable(global uint *w, local uint *given) { local uint own[256]; pass(w, own); "
        "pass(w, given); }\n";
    scene_needs(s, ASK_DEVICE(s, cl_ulong, CL_DEVICE_LOCAL_MEM_SIZE) >= 16384, "16 KiB of local memory");
    cl_kernel kernel = scene_kernel(s, scene_program(s, source, ""), use->kernel);
    const int64_t counted = local_size_with(s, kernel, use->argument);
    must_lie_in(s,
                scene_text(s, "CL_KERNEL_LOCAL_MEM_SIZE with a variable of %zu bytes and an argument of %zu",
                           use->own, use->argument),
                counted, (int64_t)(use->own + use->argument), INT64_MAX);
    if (!use->argument)
        return;
    local_size_with(s, kernel, 2 * use->argument);
    must_equal(s, "CL_KERNEL_LOCAL_MEM_SIZE after the argument has grown and shrunk again",
               local_size_with(s, kernel, use->argument), counted);
}

struct appetite {
    const char *name;
    unsigned private_words;
    bool local_memory; /* half of the device's, up to 1 MiB */
};

static const struct appetite appetites[] = {
    { "private_256_bytes", 64, false },
    { "private_4_kib", 1024, false },
    { "local", 4, true },
};

/* Both arrays live across the barrier. A driver that lacks the room may say so. */
static void largest_group_has_room(struct scene *s, int variant)
{
    const struct appetite *appetite = &appetites[variant];
    const char *source = "kernel void keep(global uint *data)\n"
                         "{\n"
                         "    local uint shared[LOCAL];\n"
                         "    uint kept[PRIVATE], id = get_local_id(0), seed = data[id];\n"
                         "    for (uint i = 0; i < PRIVATE; i++) kept[i] = seed + i * i;\n"
                         "    for (uint i = id; i < LOCAL; i += get_local_size(0)) shared[i] = 5 * i;\n"
                         "    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);\n"
                         "    data[id] = kept[seed % PRIVATE] + shared[seed % LOCAL];\n"
                         "}\n";
    const cl_ulong half = ASK_DEVICE(s, cl_ulong, CL_DEVICE_LOCAL_MEM_SIZE) / 2;
    const cl_uint local_words =
        appetite->local_memory ? (cl_uint)(half < 1 << 20 ? half : 1 << 20) / sizeof(cl_uint) : 1;
    const char *options = scene_text(s, "-D PRIVATE=%u -D LOCAL=%u", appetite->private_words, local_words);
    cl_kernel kernel = scene_kernel(s, scene_program(s, source, options), "keep");
    const size_t group = largest_group(s, kernel);
    scene_doing(s, "a group of %zu", group);
    cl_uint *data = scene_memory(s, group * sizeof *data), *expected = scene_memory(s, group * sizeof *data);
    for (size_t i = 0; i < group; i++) {
        const cl_uint seed = data[i] = scene_random(s, UINT32_MAX), place = seed % appetite->private_words;
        expected[i] = seed + place * place + 5 * (seed % local_words);
    }
    cl_mem buffer =
        CREATE(s, A_MEMORY, clCreateBuffer, s->context, CL_MEM_COPY_HOST_PTR, group * sizeof *data, data);
    SET_ARGUMENT(s, kernel, 0, buffer);
    const cl_int code =
        clEnqueueNDRangeKernel(scene_queue(s), kernel, 1, NULL, &group, &group, 0, NULL, NULL);
    scene_needs(s, code != CL_OUT_OF_RESOURCES, "the resources for its largest work-group");
    must_succeed(s, "clEnqueueNDRangeKernel", code);
    OK(s, clEnqueueReadBuffer(scene_queue(s), buffer, CL_TRUE, 0, group * sizeof *data, data, 0, NULL, NULL));
    must_match(s, "the kernel's output", data, expected, group);
}

/* clang-format off */
THEME(kernels,
    { { "arguments", .why = "Each kernel object keeps a copy of each argument, of any kind, size or alignment, until it is set again.",
        .spec = "API, Setting Kernel Arguments", .needs = "compiler", .cost = 3 },
      .scenarios = { ONE("every_kind", kinds_mix), EACH("structs/", structs_arrive_whole, layouts),
                     ONE("random_changes", arguments_stay_until_changed), ONE("local_sizes", local_arguments_change_size) } },
    { { "clones", .why = "A clone is a new kernel with the arguments that the original had then.",
        .spec = "API, Copying Kernel Objects", .needs = "compiler, OpenCL 2.1", .cost = 1 },
      .scenarios = { ONE("new_kernel", clone_is_a_new_kernel), ONE("random_changes", clones_go_their_own_way),
                     ONE("local_sizes", clone_has_local_sizes), ONE("unset_argument", clone_lacks_unset_arguments) } },
    { { "attributes", .why = "A kernel quotes all of its attributes, and only a required size binds it.",
        .spec = "API, Kernel Object Queries", .needs = "compiler" },
      .scenarios = { EACH_CHECKED("", build_attributed_kernels, attribute_rows, attribute_checks) } },
    { { "required_sub_groups", .why = "The host's queries tell of the sub-groups that a kernel requires.",
        .spec = "API, Kernel Object Queries; cl_intel_required_subgroup_size",
        .needs = "compiler, OpenCL 2.1, cl_intel_required_subgroup_size", .cost = 1 },
      .scenarios = { EACH("", host_knows_required_sub_groups, size_ranks) } },
    { { "local_memory_size", .why = "CL_KERNEL_LOCAL_MEM_SIZE counts local variables and the local arguments as they are set.",
        .spec = "API, Kernel Object Queries", .needs = "compiler" },
      .scenarios = { EACH("", local_memory_is_counted, local_uses) } },
    { { "largest_group", .why = "A kernel runs in the largest work-group that it is offered, or is refused for lack of resources.",
        .spec = "API, Kernel Object Queries; Executing Kernels", .needs = "compiler", .cost = 2 },
      .scenarios = { EACH("", largest_group_has_room, appetites) } })
/* clang-format on */
