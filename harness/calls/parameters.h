/*
 * The parameters in the rows of table.h. Each is (type, name, how a reproducer writes it down), the last
 * being the fields of a struct parameter. Only calls.c and the tracer include this: its names are short.
 */
#pragma once

/* clang-format off */
#define NUMBER(type, name)              (type, name, .kind = PARAMETER_NUMBER, .number = (uint64_t)name)
#define SIGNED(type, name)              (type, name, .kind = PARAMETER_SIGNED, .number = (uint64_t)name)
#define BITS(type, name)                (type, name, .kind = PARAMETER_BITS, .number = (uint64_t)name)
#define TEXT(name)                      (const char *, name, PARAMETER_TEXT, name)
#define TEXTS(name, count)              (const char **, name, PARAMETER_TEXTS, name, count, "const char *", sizeof(char *))
#define BYTES(name, size)               (const void *, name, PARAMETER_BYTES, name, size)
#define NUMBERS_AT(pointer, type, name, count) (pointer, name, PARAMETER_NUMBERS, name, count, #type, sizeof(type))
#define NUMBERS(type, name, count)      NUMBERS_AT(const type *, type, name, count)
#define PROPERTIES(type)                (const type *, properties, PARAMETER_PROPERTIES, properties, 0, #type, sizeof(type))

#define OBJECT(type, name)              (type, name, PARAMETER_OBJECT, name)
#define CHANGED(type, name)             (type, name, PARAMETER_CHANGED, name)
#define COUNTED(type)                   (type, object, PARAMETER_COUNTED, object)
#define OBJECT_LIST(type, name, count)  (const type *, name, PARAMETER_OBJECTS, name, count, #type, sizeof(type))
#define OBJECTS(type, count, name)      NUMBER(cl_uint, count), OBJECT_LIST(type, name, count)
#define OUT_OBJECTS(type, name, count)  (type *, name, PARAMETER_OUT_OBJECTS, name, count, #type, sizeof(type))

#define HOST_IN(type, name, size)       (type, name, PARAMETER_HOST_IN, name, size)
#define HOST_OUT(type, name, size)      (type, name, PARAMETER_HOST_OUT, name, size)
#define ADDRESSES(type, name, count)    (type *, name, PARAMETER_ADDRESSES, name, count, #type, sizeof(type))
#define ANSWER(type, name, size)        (type, name, PARAMETER_ANSWER, name, size)
#define OUT(type, name)                 ANSWER(type *, name, sizeof(type))
#define ARGUMENT(name, size)            (const void *, name, PARAMETER_ARGUMENT, name, size)
#define CODE(type, name, text)          (type, name, PARAMETER_CODE, text)
#define UNTRACEABLE(type, name)         (type, name, PARAMETER_UNTRACEABLE, name ? #name : NULL)
/* In a reproducer a callback does nothing. */
#define CALLBACK(type)                  CODE(type, callback, callback ? "ignore_" #type : NULL), \
                                        CODE(void *, user_data, user_data ? "&error" : NULL)

#define PLATFORM    OBJECT(cl_platform_id, platform)
#define DEVICE      OBJECT(cl_device_id, device)
#define DEVICES     OBJECTS(cl_device_id, count, devices)
#define CONTEXT     OBJECT(cl_context, context)
#define QUEUE       OBJECT(cl_command_queue, queue)
#define KERNEL      OBJECT(cl_kernel, kernel)
#define CONFIGURED  (cl_kernel, kernel, PARAMETER_CONFIGURED, kernel)
#define LAUNCHED    (cl_kernel, kernel, PARAMETER_LAUNCHED, kernel)
#define FROM_TO     OBJECT(cl_mem, from), CHANGED(cl_mem, to)
#define FLAGS       BITS(cl_mem_flags, flags)
#define BLOCKS      NUMBER(cl_bool, blocks)
#define SIZE(name)  NUMBER(size_t, name)
#define TRIPLE(name) NUMBERS(size_t, name, 3)
#define AREA        TRIPLE(origin), TRIPLE(region)
#define BOX         TRIPLE(a), TRIPLE(b), TRIPLE(region), SIZE(a_row), SIZE(a_slice), SIZE(b_row), SIZE(b_slice)
#define FORMAT      (const cl_image_format *, format, PARAMETER_FORMAT, format)
#define IMAGE       (const cl_image_desc *, image, PARAMETER_IMAGE, image)
#define EVENT_PLACE (cl_event *, event, PARAMETER_EVENT, event)
#define EVENTS      OBJECTS(cl_event, waits, wait_list), EVENT_PLACE
#define ERROR_PLACE CODE(cl_int *, error_place, "&error")
#define QUERY       BITS(cl_uint, query), SIZE(room), ANSWER(void *, value, room), OUT(size_t, size)

/* The strings become one file. Where one of them is missing, they are written as they are. */
#define SOURCE      (cl_uint, count, .kind = PARAMETER_NUMBER, .number = is_whole_source(count, strings) ? 1 : count), \
                    (const char **, strings, is_whole_source(count, strings) ? PARAMETER_DATA : PARAMETER_TEXTS, strings, count, "const char *", sizeof(char *)), \
                    (const size_t *, lengths, PARAMETER_NUMBERS, is_whole_source(count, strings) ? NULL : lengths, count, "size_t", sizeof(size_t))
#define BINARIES    (const unsigned char **, binaries, PARAMETER_ADDRESSES, binaries, count, "const unsigned char *", sizeof(void *), sizes)
/* CL_PROGRAM_BINARIES is given the addresses at which to leave its answer. */
#define PROGRAM_ANSWER (void *, value, query == CL_PROGRAM_BINARIES ? PARAMETER_BINARY_PLACES : PARAMETER_ANSWER, value, room, .object = program)
#define EXEC_INFO   (const void *, value, lists_addresses(setting) ? PARAMETER_ADDRESSES : PARAMETER_BYTES, value, \
                     lists_addresses(setting) ? size / sizeof(void *) : size, "void *", sizeof(void *))
#define MAP_BUFFER_PARAMETERS QUEUE, CHANGED(cl_mem, buffer), BLOCKS, BITS(cl_map_flags, flags), SIZE(offset), SIZE(size), EVENTS
#define MAP_IMAGE_PARAMETERS(row, slice) QUEUE, CHANGED(cl_mem, image), BLOCKS, BITS(cl_map_flags, flags), AREA, row, slice, EVENTS

#define SEMAPHORES  NUMBER(cl_uint, count), (const cl_semaphore_khr *, semaphores, PARAMETER_CHANGED_OBJECTS, semaphores, count, "cl_semaphore_khr", sizeof(void *)), \
                    NUMBERS(cl_semaphore_payload_khr, payloads, count)
#define ALLOCATION  PROPERTIES(cl_mem_properties_intel), SIZE(size), NUMBER(cl_uint, alignment)
#define QUEUES      OBJECTS(cl_command_queue, count, queues)
#define HANDLES(name, count) (void *const *, name, PARAMETER_OBJECTS, name, count, "void *", sizeof(void *))
#define RECORDING   CHANGED(void *, commands), QUEUE
/* Sync points differ between drivers. Where they stay in memory from test_alloc(), a reproducer uses its own. */
#define SYNC_POINTS NUMBER(cl_uint, waits), HOST_IN(const void *, wait_list, waits * sizeof(cl_uint)), OUT(cl_uint, point), OUT_OBJECTS(void *, handle, 1)
#define UPDATE_PARAMETERS(code) CHANGED(void *, commands), NUMBER(cl_uint, count), NUMBERS(cl_uint, types, count), \
                    CODE(const struct dispatch_update *const *, updates, code)

/* EACH(F, (a...), (b...)) is F(a...), F(b...) */
#define EACH(F, ...) EACH_OF(__VA_ARGS__, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)(F, __VA_ARGS__)
#define EACH_OF(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, count, ...) EACH_##count
#define EACH_1(F, first) F first
#define EACH_2(F, first, ...) F first, EACH_1(F, __VA_ARGS__)
#define EACH_3(F, first, ...) F first, EACH_2(F, __VA_ARGS__)
#define EACH_4(F, first, ...) F first, EACH_3(F, __VA_ARGS__)
#define EACH_5(F, first, ...) F first, EACH_4(F, __VA_ARGS__)
#define EACH_6(F, first, ...) F first, EACH_5(F, __VA_ARGS__)
#define EACH_7(F, first, ...) F first, EACH_6(F, __VA_ARGS__)
#define EACH_8(F, first, ...) F first, EACH_7(F, __VA_ARGS__)
#define EACH_9(F, first, ...) F first, EACH_8(F, __VA_ARGS__)
#define EACH_10(F, first, ...) F first, EACH_9(F, __VA_ARGS__)
#define EACH_11(F, first, ...) F first, EACH_10(F, __VA_ARGS__)
#define EACH_12(F, first, ...) F first, EACH_11(F, __VA_ARGS__)
#define EACH_13(F, first, ...) F first, EACH_12(F, __VA_ARGS__)
#define EACH_14(F, first, ...) F first, EACH_13(F, __VA_ARGS__)
#define EACH_15(F, first, ...) F first, EACH_14(F, __VA_ARGS__)
#define EACH_16(F, first, ...) F first, EACH_15(F, __VA_ARGS__)

#define DECLARED(type, name, ...) type name
#define NAMED(type, name, ...) name
#define SPELLED(type, name, ...) #type
#define DESCRIBED(type, name, ...) { __VA_ARGS__ }
#define DECLARATIONS(...) EACH(DECLARED, __VA_ARGS__)
#define NAMES(...) EACH(NAMED, __VA_ARGS__)
#define UNPACK(...) __VA_ARGS__
/* The fields of a struct call that name the function and describe its arguments. */
#define DESCRIBE(function, ...) \
    .name = #function, .parameters = (const struct parameter[]){ EACH(DESCRIBED, __VA_ARGS__) }, \
    .types = (const char *const[]){ EACH(SPELLED, __VA_ARGS__), NULL }
/* clang-format on */
