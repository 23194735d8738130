/* Kinds of device, sub-devices, contexts with several devices, and migration. */
#include "suites/api/themes/theme.h"

enum { MOST_DEVICES = 256 };

struct device_list {
    cl_uint count;
    cl_device_id ids[MOST_DEVICES];
};

static struct device_list devices_of_type(struct scene *s, cl_device_type type)
{
    struct device_list list = { 0 };
    const cl_int code = clGetDeviceIDs(s->platform, type, MOST_DEVICES, list.ids, &list.count);
    must_succeed(s, "clGetDeviceIDs", code == CL_DEVICE_NOT_FOUND ? CL_SUCCESS : code);
    list.count = code ? 0 : list.count < MOST_DEVICES ? list.count : MOST_DEVICES;
    return list;
}

static bool is_listed(const cl_device_id *ids, size_t count, cl_device_id id)
{
    while (count && ids[count - 1] != id)
        count--;
    return count;
}

static void kernel_must_run(struct scene *s, cl_program program)
{
    cl_mem buffer = scene_buffer(s, 1);
    advance_launch(s, scene_queue(s), advance_kernel(s, program, buffer, 5), NULL);
    must_hold(s, "the kernel's result", scene_queue(s), buffer, advance_words(scene_words(s, 1), 5));
}

static void context_must_list(struct scene *s, const cl_device_id *expected, cl_uint count)
{
    size_t size;
    const cl_device_id *listed = ASK_ARRAY(s, &size, clGetContextInfo, s->context, CL_CONTEXT_DEVICES);
    must_equal(s, "the number of CL_CONTEXT_DEVICES", (int64_t)(size / sizeof *listed), count);
    must_equal(s, "CL_CONTEXT_NUM_DEVICES",
               ASK(s, cl_uint, clGetContextInfo, s->context, CL_CONTEXT_NUM_DEVICES), count);
    for (cl_uint i = 0; i < count; i++)
        must_equal(s, "whether CL_CONTEXT_DEVICES has a device that the context was made of",
                   is_listed(listed, count, expected[i]), true);
}

struct device_type {
    const char *name;
    cl_device_type bits;
};

static const struct device_type device_types[] = {
    { "default", CL_DEVICE_TYPE_DEFAULT },
    { "cpu", CL_DEVICE_TYPE_CPU },
    { "gpu", CL_DEVICE_TYPE_GPU },
    { "accelerator", CL_DEVICE_TYPE_ACCELERATOR },
    { "cpu_or_gpu", CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU },
    { "all", CL_DEVICE_TYPE_ALL },
};

static void type_finds_its_devices(struct scene *s, int variant)
{
    const cl_device_type bits = device_types[variant].bits;
    const struct device_list all = devices_of_type(s, CL_DEVICE_TYPE_ALL), found = devices_of_type(s, bits);
    if (bits == CL_DEVICE_TYPE_DEFAULT) {
        must_equal(s, "the number of devices of CL_DEVICE_TYPE_DEFAULT", found.count, 1);
        must_equal(s, "whether CL_DEVICE_TYPE_ALL has the default device",
                   is_listed(all.ids, all.count, *found.ids), true);
        return;
    }
    cl_uint matching = 0;
    for (cl_uint i = 0; i < all.count; i++) {
        const bool matches = ASK(s, cl_device_type, clGetDeviceInfo, all.ids[i], CL_DEVICE_TYPE) & bits;
        must_equal(s, "whether a device is found, against its CL_DEVICE_TYPE",
                   is_listed(found.ids, found.count, all.ids[i]), matches);
        matching += matches;
    }
    must_equal(s, "the number of devices found", found.count, matching);
}

/* Such a context may have only some of the devices that are found for the type. */
static void type_makes_a_context(struct scene *s, int variant)
{
    const cl_device_type bits = device_types[variant].bits;
    const cl_context_properties properties[] = { CL_CONTEXT_PLATFORM, (cl_context_properties)s->platform, 0 };
    const struct device_list found = devices_of_type(s, bits);
    if (!found.count && bits != CL_DEVICE_TYPE_DEFAULT) {
        cl_context made = clCreateContextFromType(properties, bits, NULL, NULL, &s->error);
        must_give(s, "clCreateContextFromType of a type that no device has", s->error, CL_DEVICE_NOT_FOUND);
        must_be(s, "what it returns with that error", made, NULL, "NULL");
        return;
    }
    s->context = CREATE(s, A_CONTEXT, clCreateContextFromType, properties, bits, NULL, NULL);
    size_t size;
    const cl_device_id *listed = ASK_ARRAY(s, &size, clGetContextInfo, s->context, CL_CONTEXT_DEVICES);
    const size_t count = size / sizeof *listed;
    must_lie_in(s, "the number of CL_CONTEXT_DEVICES", (int64_t)count, 1, found.count);
    for (size_t i = 0; i < count; i++)
        must_equal(s, "whether the context's device is found for that type",
                   is_listed(found.ids, found.count, listed[i]), true);
    s->device = is_listed(listed, count, s->device) ? s->device : *listed;
    must_hold(s, "a buffer of that context", scene_queue(s), scene_buffer(s, 1), scene_words(s, 1));
}

static void doubled_device_is_ignored(struct scene *s, int unused)
{
    (void)unused;
    const cl_device_id twice[] = { s->device, s->device };
    scene_new_context(s, 2, twice);
    /* It is not said whether the queries count it twice. */
    scene_metric(s, "devices_when_doubled",
                 ASK(s, cl_uint, clGetContextInfo, s->context, CL_CONTEXT_NUM_DEVICES));
    kernel_must_run(s, NULL);
}

static void contexts_stay_apart(struct scene *s, int unused)
{
    (void)unused;
    cl_command_queue lasting_queue = scene_queue(s);
    cl_mem lasting = scene_buffer(s, 2);
    cl_kernel kernel = advance_kernel(s, NULL, lasting, 9);
    advance_launch(s, lasting_queue, kernel, NULL);

    const size_t older = s->owned_count;
    scene_new_context(s, 1, &s->device);
    kernel_must_run(s, NULL);
    scene_release_since(s, older);

    advance_launch(s, lasting_queue, kernel, NULL);
    must_hold(s, "a buffer of one context, after another has come and gone", lasting_queue, lasting,
              advance_words(advance_words(scene_words(s, 2), 9), 9));
}

enum partition { EQUALLY_ONE, EQUALLY_TWO, BY_COUNTS, BY_AFFINITY, NESTED };

static const char *const partitions[] = { "equally_one", "equally_two", "by_counts", "by_affinity",
                                          "nested" };

struct family {
    cl_device_id parent, *parts;
    cl_uint count;
    cl_device_partition_property properties[5];
    size_t property_count;
};

static cl_uint units_of(struct scene *s, cl_device_id id)
{
    return ASK(s, cl_uint, clGetDeviceInfo, id, CL_DEVICE_MAX_COMPUTE_UNITS);
}

static void divide(struct scene *s, struct family *family, const char *way, size_t count,
                   const cl_device_partition_property *properties)
{
    size_t size;
    const cl_device_partition_property *ways =
        ASK_ARRAY(s, &size, clGetDeviceInfo, family->parent, CL_DEVICE_PARTITION_PROPERTIES);
    bool offered = false;
    for (size_t i = 0; i < size / sizeof *ways; i++)
        offered |= ways[i] == *properties;
    scene_needs(s, offered && units_of(s, family->parent) >= 2, way);
    memcpy(family->properties, properties, (family->property_count = count) * sizeof *properties);
    const cl_int code = clCreateSubDevices(family->parent, properties, 0, NULL, &family->count);
    if (code == CL_DEVICE_PARTITION_FAILED) {
        scene_needs(s, *properties != CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN, "a domain that can be divided");
        scene_needs(s, units_of(s, family->parent) >= 2 * properties[1],
                    "the compute units for two such parts");
    }
    must_succeed(s, "clCreateSubDevices", code);
    must_lie_in(s, "the number of sub-devices", family->count, 1, units_of(s, family->parent));
    family->parts = scene_memory(s, family->count * sizeof *family->parts);
    OK(s, clCreateSubDevices(family->parent, properties, family->count, family->parts, NULL));
    for (cl_uint i = 0; i < family->count; i++)
        scene_own(s, A_DEVICE, family->parts[i]);
}

#define DIVIDE(s, family, way, ...)                                                                          \
    divide(s, family, "partitions " way, LENGTH(((cl_device_partition_property[]){ __VA_ARGS__ })),          \
           (cl_device_partition_property[]){ __VA_ARGS__ })

/* The scene goes on in a context of the last part. */
static void partition_device(struct scene *s, int partition)
{
    struct family *family = s->subject = scene_memory(s, sizeof *family);
    const cl_device_partition_property units = units_of(s, family->parent = s->device);
    if (partition == NESTED) {
        DIVIDE(s, family, "into equal parts", CL_DEVICE_PARTITION_EQUALLY, 2, 0);
        family->parent = *family->parts;
    }
    if (partition == BY_COUNTS)
        DIVIDE(s, family, "by counts", CL_DEVICE_PARTITION_BY_COUNTS, 1, units - 1,
               CL_DEVICE_PARTITION_BY_COUNTS_LIST_END, 0);
    else if (partition == BY_AFFINITY)
        DIVIDE(s, family, "by affinity domain", CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN,
               CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE, 0);
    else
        DIVIDE(s, family, "into equal parts", CL_DEVICE_PARTITION_EQUALLY, partition == EQUALLY_TWO ? 2 : 1,
               0);
    scene_new_context(s, 1, &family->parts[family->count - 1]);
}

static void parts_have_their_units(struct scene *s, int partition)
{
    const struct family *family = s->subject;
    const cl_uint whole = units_of(s, family->parent);
    cl_uint sum = 0;
    if (partition != BY_AFFINITY)
        must_equal(s, "the number of sub-devices", family->count,
                   partition == BY_COUNTS ? 2 : whole / family->properties[1]);
    for (cl_uint i = 0; i < family->count; sum += units_of(s, family->parts[i++]))
        if (partition != BY_AFFINITY)
            must_equal(s, "a sub-device's CL_DEVICE_MAX_COMPUTE_UNITS", units_of(s, family->parts[i]),
                       family->properties[partition == BY_COUNTS ? 1 + i : 1]);
    must_lie_in(s, "the compute units of all sub-devices", sum, family->count, whole);
}

static void parts_know_their_parent(struct scene *s, int unused)
{
    (void)unused;
    const struct family *family = s->subject;
    for (const cl_device_id *part = family->parts; part < family->parts + family->count; part++) {
        must_be(s, "CL_DEVICE_PARENT_DEVICE",
                ASK(s, cl_device_id, clGetDeviceInfo, *part, CL_DEVICE_PARENT_DEVICE), family->parent,
                "the device that was divided");
        must_be(s, "CL_DEVICE_PLATFORM", ASK(s, cl_platform_id, clGetDeviceInfo, *part, CL_DEVICE_PLATFORM),
                s->platform, "the parent's platform");
        must_equal(s, "whether a sub-device is listed twice",
                   is_listed(family->parts, (size_t)(part - family->parts), *part), false);
    }
    const struct device_list all = devices_of_type(s, CL_DEVICE_TYPE_ALL);
    must_equal(s, "whether clGetDeviceIDs lists a sub-device", is_listed(all.ids, all.count, s->device),
               false);
}

static void part_tells_its_partition(struct scene *s, int partition)
{
    const struct family *family = s->subject;
    size_t size;
    const cl_device_partition_property *told =
        ASK_ARRAY(s, &size, clGetDeviceInfo, s->device, CL_DEVICE_PARTITION_TYPE);
    const int64_t length = (int64_t)(size / sizeof *told), given = (int64_t)family->property_count;
    /* The 0 that ends a list of counts may be taken to end the properties too. */
    must_lie_in(s, "the length of CL_DEVICE_PARTITION_TYPE", length, given - (partition == BY_COUNTS), given);
    for (int64_t i = 0; i < length; i++) {
        if (partition == BY_AFFINITY && i == 1) /* the domain that was chosen */
            must_lie_in(s, "the domain in CL_DEVICE_PARTITION_TYPE", told[i], CL_DEVICE_AFFINITY_DOMAIN_NUMA,
                        CL_DEVICE_AFFINITY_DOMAIN_L1_CACHE);
        else
            must_equal(s, "an entry of CL_DEVICE_PARTITION_TYPE", told[i], family->properties[i]);
    }
}

static void context_has_the_part(struct scene *s, int unused)
{
    (void)unused;
    context_must_list(s, &s->device, 1);
}

static void queue_has_the_part(struct scene *s, int unused)
{
    (void)unused;
    must_be(s, "CL_QUEUE_DEVICE",
            ASK(s, cl_device_id, clGetCommandQueueInfo, scene_queue(s), CL_QUEUE_DEVICE), s->device,
            "the sub-device");
}

static void program_has_the_part(struct scene *s, int unused)
{
    (void)unused;
    must_be(s, "CL_PROGRAM_DEVICES",
            ASK(s, cl_device_id, clGetProgramInfo, scene_source(s, advance_source), CL_PROGRAM_DEVICES),
            s->device, "the sub-device");
}

static void part_runs_kernels(struct scene *s, int unused)
{
    (void)unused;
    cl_program program = scene_source(s, advance_source);
    OK(s, clBuildProgram(program, 1, &s->device, "", NULL, NULL));
    kernel_must_run(s, program);
}

static const struct scenario partition_checks[] = {
    ONE("units", parts_have_their_units),  ONE("parent", parts_know_their_parent),
    ONE("type", part_tells_its_partition), ONE("context", context_has_the_part),
    ONE("queue", queue_has_the_part),      ONE("program", program_has_the_part),
    ONE("kernel", part_runs_kernels),      { 0 }
};

static cl_program load_binary(struct scene *s, cl_uint count, const cl_device_id *devices,
                              const size_t *sizes, unsigned char **binaries)
{
    cl_program program = CREATE(s, A_PROGRAM, clCreateProgramWithBinary, s->context, count, devices, sizes,
                                (const unsigned char **)binaries, NULL);
    OK(s, clBuildProgram(program, 0, NULL, "", NULL, NULL));
    return program;
}

static void part_takes_parents_binary(struct scene *s, int unused)
{
    (void)unused;
    const cl_device_id *parts = scene_sub_devices(s, 1);
    cl_program program = scene_program(s, advance_source, "");
    const size_t size = ASK(s, size_t, clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES);
    unsigned char *binary = scene_memory(s, size);
    OK(s, clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
    scene_new_context(s, 1, parts);
    kernel_must_run(s, load_binary(s, 1, parts, &size, &binary));
}

enum pairing { TWO_ROOTS, TWO_PARTS, PARENT_AND_PART };

static const char *const pairings[] = { "root_devices", "sub_devices", "parent_and_sub_device" };

struct pair {
    cl_device_id ids[2];
    cl_command_queue queue_of[2];
};

static void join_two_devices(struct scene *s, int pairing)
{
    struct pair *pair = s->subject = scene_memory(s, sizeof *pair);
    pair->ids[0] = s->device;
    if (pairing == TWO_ROOTS) {
        const struct device_list alike = devices_of_type(s, ASK_DEVICE(s, cl_device_type, CL_DEVICE_TYPE) &
                                                                ~(cl_device_type)CL_DEVICE_TYPE_DEFAULT);
        scene_needs(s, alike.count >= 2, "a second device of its type on its platform");
        pair->ids[1] = alike.ids[alike.ids[0] == s->device];
    } else {
        memcpy(pair->ids + (pairing == PARENT_AND_PART), scene_sub_devices(s, 2),
               (pairing == TWO_PARTS ? 2 : 1) * sizeof *pair->ids);
    }
    scene_new_context(s, 2, pair->ids);
    for (size_t i = 0; i < 2; i++)
        pair->queue_of[i] = CREATE(s, A_QUEUE, clCreateCommandQueue, s->context, pair->ids[i], 0);
}

static void context_has_both(struct scene *s, int unused)
{
    (void)unused;
    context_must_list(s, ((const struct pair *)s->subject)->ids, 2);
}

/* The devices change one buffer in turn. */
static void take_turns(struct scene *s, cl_program program, bool migrating)
{
    const struct pair *pair = s->subject;
    cl_mem buffer = scene_buffer(s, 1);
    cl_kernel kernel = advance_kernel(s, program, buffer, 0);
    cl_uint *expected = scene_words(s, 1);
    cl_event last = NULL;
    for (cl_uint turn = 0; turn < 12; turn++) {
        cl_command_queue queue = pair->queue_of[turn % 2];
        if (migrating) {
            cl_event moved;
            OK(s,
               clEnqueueMigrateMemObjects(queue, 1, &buffer, turn % 3 == 2 ? CL_MIGRATE_MEM_OBJECT_HOST : 0,
                                          last != NULL, last ? &last : NULL, &moved));
            last = scene_own(s, AN_EVENT, moved);
        }
        SET_ARGUMENT(s, kernel, 1, turn);
        last = advance_launch(s, queue, kernel, last);
        advance_words(expected, turn);
        OK(s, clFlush(queue));
    }
    OK(s, clWaitForEvents(1, &last));
    for (size_t i = 0; i < 2; i++)
        must_hold(s, "a buffer that two devices changed in turn", pair->queue_of[i], buffer, expected);
}

static void buffer_follows_commands(struct scene *s, int unused)
{
    (void)unused;
    take_turns(s, NULL, false);
}

static void buffer_is_migrated(struct scene *s, int unused)
{
    (void)unused;
    take_turns(s, NULL, true);
}

static void devices_share_a_buffer_by_halves(struct scene *s, int unused)
{
    (void)unused;
    const struct pair *pair = s->subject;
    size_t stride = WORDS_SIZE;
    for (size_t i = 0; i < 2; i++)
        while (8 * stride < ASK(s, cl_uint, clGetDeviceInfo, pair->ids[i], CL_DEVICE_MEM_BASE_ADDR_ALIGN))
            stride *= 2;
    cl_uint *words = scene_memory(s, 2 * stride);
    cl_mem whole = CREATE(s, A_MEMORY, clCreateBuffer, s->context, CL_MEM_COPY_HOST_PTR, 2 * stride, words);
    cl_program program = scene_program(s, advance_source, "");
    cl_event events[2];
    for (cl_uint i = 0; i < 2; i++) {
        cl_mem half = CREATE(s, A_MEMORY, clCreateSubBuffer, whole, 0, CL_BUFFER_CREATE_TYPE_REGION,
                             &(cl_buffer_region){ i * stride, WORDS_SIZE });
        events[i] = advance_launch(s, pair->queue_of[i], advance_kernel(s, program, half, i + 1), NULL);
    }
    OK(s, clWaitForEvents(2, events));
    OK(s, clEnqueueReadBuffer(pair->queue_of[0], whole, CL_TRUE, 0, 2 * stride, words, 0, NULL, NULL));
    for (cl_uint i = 0; i < 2; i++)
        must_match(s, "the sub-buffer that one device wrote", words + i * stride / sizeof *words,
                   advance_words(scene_memory(s, WORDS_SIZE), i + 1), WORDS);
}

static void binaries_serve_both(struct scene *s, int unused)
{
    (void)unused;
    cl_program program = scene_program(s, advance_source, "");
    size_t size, sizes[2];
    const cl_device_id *ids = ASK_ARRAY(s, &size, clGetProgramInfo, program, CL_PROGRAM_DEVICES);
    must_equal(s, "the number of CL_PROGRAM_DEVICES", (int64_t)(size / sizeof *ids), 2);
    OK(s, clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof sizes, sizes, NULL));
    unsigned char *binaries[] = { scene_memory(s, sizes[0]), scene_memory(s, sizes[1]) };
    OK(s, clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binaries, binaries, NULL));
    take_turns(s, load_binary(s, 2, ids, sizes, binaries), false);
}

static void program_is_built_for_one(struct scene *s, int pairing)
{
    const struct pair *pair = s->subject;
    cl_program program = scene_source(s, advance_source);
    OK(s, clBuildProgram(program, 1, &pair->ids[1], "", NULL, NULL));
    must_equal(s, "CL_PROGRAM_BUILD_STATUS on that device",
               ASK(s, cl_build_status, clGetProgramBuildInfo, program, pair->ids[1], CL_PROGRAM_BUILD_STATUS),
               CL_BUILD_SUCCESS);
    /* Relatives may share a binary. */
    if (pairing == TWO_ROOTS)
        must_equal(
            s, "CL_PROGRAM_BUILD_STATUS on the other",
            ASK(s, cl_build_status, clGetProgramBuildInfo, program, pair->ids[0], CL_PROGRAM_BUILD_STATUS),
            CL_BUILD_NONE);
    cl_mem buffer = scene_buffer(s, 1);
    advance_launch(s, pair->queue_of[1], advance_kernel(s, program, buffer, 5), NULL);
    must_hold(s, "the kernel's result", pair->queue_of[1], buffer, advance_words(scene_words(s, 1), 5));
}

static const struct scenario pair_checks[] = { ONE("context", context_has_both),
                                               ONE("turns", buffer_follows_commands),
                                               ONE("migration", buffer_is_migrated),
                                               ONE("halves", devices_share_a_buffer_by_halves),
                                               ONE("binaries", binaries_serve_both),
                                               ONE("built_for_one", program_is_built_for_one),
                                               { 0 } };

enum migrant { PLAIN_BUFFER, ITS_SUB_BUFFER, AN_IMAGE };

struct migration {
    const char *name;
    enum migrant migrant;
    cl_mem_migration_flags flags;
};

static const struct migration migrations[] = {
    { "buffer/undefined", PLAIN_BUFFER, CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED },
    { "buffer/undefined_to_host", PLAIN_BUFFER,
      CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED | CL_MIGRATE_MEM_OBJECT_HOST },
    { "sub_buffer/to_device", ITS_SUB_BUFFER, 0 },
    { "sub_buffer/to_host", ITS_SUB_BUFFER, CL_MIGRATE_MEM_OBJECT_HOST },
    { "image/to_device", AN_IMAGE, 0 },
    { "image/to_host", AN_IMAGE, CL_MIGRATE_MEM_OBJECT_HOST },
    { "image/undefined", AN_IMAGE, CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED },
};

/* buffer/migrate has whole buffers that keep their contents. */
static void migration_keeps_object_usable(struct scene *s, int variant)
{
    const struct migration *m = &migrations[variant];
    const size_t origin[3] = { 0 }, pixels[3] = { WORDS, 1, 1 };
    cl_command_queue queue = scene_queue(s);
    cl_mem object = m->migrant == AN_IMAGE ? scene_image(s, 1) : scene_buffer(s, 1),
           source = scene_buffer(s, 2), copy = scene_buffer(s, 3);
    if (m->migrant == ITS_SUB_BUFFER)
        object = CREATE(s, A_MEMORY, clCreateSubBuffer, object, 0, CL_BUFFER_CREATE_TYPE_REGION,
                        &(cl_buffer_region){ 0, WORDS_SIZE });
    const bool undefined = m->flags & CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED;
    if (undefined)
        OK(s, clEnqueueMigrateMemObjects(queue, 1, &object, m->flags, 0, NULL, NULL));
    if (m->migrant == AN_IMAGE)
        OK(s, clEnqueueCopyBufferToImage(queue, source, object, 0, origin, pixels, 0, NULL, NULL));
    else
        OK(s, clEnqueueCopyBuffer(queue, source, object, 0, 0, WORDS_SIZE, 0, NULL, NULL));
    if (!undefined)
        OK(s, clEnqueueMigrateMemObjects(queue, 1, &object, m->flags, 0, NULL, NULL));
    if (m->migrant == AN_IMAGE)
        OK(s, clEnqueueCopyImageToBuffer(queue, object, copy, origin, pixels, 0, 0, NULL, NULL));
    must_hold(s, "what was copied into the migrated object", queue, m->migrant == AN_IMAGE ? copy : object,
              scene_words(s, 2));
}

/* clang-format off */
THEME(devices,
    { { "types", .why = "Each type finds the devices that have it, and makes a context of them; one device is the default.",
        .spec = "API, Querying Devices; Contexts", .cost = 1 },
      .scenarios = { EACH("find/", type_finds_its_devices, device_types), EACH("context/", type_makes_a_context, device_types) } },
    { { "contexts", .why = "Contexts do not disturb each other, and ignore a device that is listed twice.", .spec = "API, Contexts" },
      .scenarios = { ONE("two", contexts_stay_apart), ONE("doubled_device", doubled_device_is_ignored) } },
    { { "sub_devices", .why = "A sub-device is what was asked for, and can be used in every way that its parent can.",
        .spec = "API, Partitioning a Device; Contexts", .cost = 1 },
      .scenarios = { EACH_CHECKED("", partition_device, partitions, partition_checks), ONE("parents_binary", part_takes_parents_binary) } },
    { { "several", .why = "The devices of a context share its buffers, events and programs.",
        .spec = "API, Contexts; Shared OpenCL Objects; Migrating Memory Objects", .cost = 1 },
      .scenarios = { EACH_CHECKED("", join_two_devices, pairings, pair_checks) } },
    { { "migration", .why = "A migrated object can be used, and keeps its contents unless they are given up.",
        .spec = "API, Migrating Memory Objects", .cost = 0.01f },
      .scenarios = { EACH("", migration_keeps_object_usable, migrations) } })
/* clang-format on */
