/*
 * The objects that calls are made on, and the rows that many calls share. An object belongs to a->context,
 * and the test owns it. Functions that return `void *` can stand in a row's GIVE().
 */
#pragma once

#include "suites/api/call.h"

/* A query's answer of up to 8 bytes, zero-extended. */
#define NUMBER_OF(t, function, ...)                                                                          \
    __extension__({                                                                                          \
        int64_t number = 0;                                                                                  \
        CHECK_CL(t, function(__VA_ARGS__, sizeof number, &number, NULL));                                    \
        number;                                                                                              \
    })
/* What a function returns whose last parameter takes the error. */
#define CREATED(t, function, ...)                                                                            \
    __extension__({                                                                                          \
        cl_int creation_error = CL_SUCCESS;                                                                  \
        void *created = function(__VA_ARGS__, &creation_error);                                              \
        CHECK_CREATED(t, #function, creation_error);                                                         \
        created;                                                                                             \
    })
/* An array that lasts as long as the case. */
#define KEPT(t, type, ...) ((type *)api_copy(t, (type[]){ __VA_ARGS__ }, sizeof((type[]){ __VA_ARGS__ })))
void *api_copy(struct test *t, const void *data, size_t size);

cl_context api_own_context(struct test *t, cl_context context);
cl_command_queue api_own_queue(struct test *t, cl_command_queue queue);
cl_event api_own_user_event(struct test *t, cl_event event);
/* For a queue that the harness does not know: it is finished before what the test owns now is released. */
void api_finish_at_end(struct test *t, cl_command_queue queue);
void api_own_svm(struct test *t, const struct arguments *a, void *memory);

void *api_context(struct test *t, struct arguments *a);
void *api_queue(struct test *t, struct arguments *a);
void *api_sampler(struct test *t, struct arguments *a);
void *api_user_event(struct test *t, struct arguments *a);
void *api_complete_event(struct test *t, struct arguments *a);
/* A user event that another thread fails once this one blocks. */
void *api_failing_event(struct test *t, struct arguments *a);
void *api_finished_write(struct test *t, struct arguments *a); /* its event */

/* Each holds random bytes, and is added to a->watched. */
void *api_buffer(struct test *t, struct arguments *a);
void *api_image(struct test *t, struct arguments *a);
void *api_host_memory(struct test *t, struct arguments *a);
void *api_svm(struct test *t, struct arguments *a); /* host memory, on a device without SVM */
/* Watches an object that a test made itself, after giving it random bytes. */
void api_watch(struct test *t, struct arguments *a, enum watched_kind kind, void *object);
/* What a watched object is to hold after the valid call. At first, that is what it holds now. */
uint8_t *api_model(struct test *t, const struct arguments *a, const void *object);
void api_expect_watched(struct test *t, const struct arguments *a, bool after);

/* These are not watched. */
extern const cl_image_format api_format;
extern const cl_image_desc api_square;
cl_mem api_buffer_with(struct test *t, const struct arguments *a, cl_mem_flags flags);
cl_mem api_image_with(struct test *t, const struct arguments *a, cl_mem_flags flags);
void *api_plain_buffer(struct test *t, struct arguments *a);
void *api_padded_buffer(struct test *t, struct arguments *a); /* a write just past its end does no harm */
void *api_plain_image(struct test *t, struct arguments *a);

/* Of a second context on the same device, which the worker keeps. */
struct arguments api_foreign(struct test *t, const struct arguments *a);
void *api_foreign_buffer(struct test *t, struct arguments *a);
void *api_foreign_image(struct test *t, struct arguments *a);
void *api_foreign_queue(struct test *t, struct arguments *a);
void *api_foreign_event(struct test *t, struct arguments *a); /* complete */

/* Programs are built from source by the driver, whatever --via and --build-options say. */
#define ADD_OPTIONS "-cl-kernel-arg-info"
cl_program api_source_program(struct test *t, const struct arguments *a, const char *text);
void *api_unbuilt_program(struct test *t, struct arguments *a); /* of api/add.cl */
void *api_built_program(struct test *t, struct arguments *a);   /* the same, and kept by the worker */
void *api_add_kernel(struct test *t, struct arguments *a);      /* with no argument set */
cl_kernel api_kernel_named(struct test *t, const char *name);   /* of api/arguments.cl */
/* Gives the kernel `add` a watched buffer and ADDEND. The model has `sum` added to that many words. */
enum { ADDEND = 1000 };
void api_set_add_arguments(struct test *t, struct arguments *a, cl_kernel kernel, size_t items, cl_uint sum);
void api_launch_one(struct test *t, const struct arguments *a, cl_kernel kernel);

/* Callbacks may come late, so they count in a static variable. This resets it and returns its address. */
void *api_callback_count(void);
void api_count_callback(void *count);
void api_expect_callbacks(struct test *t, int expected);

/* Sets a->flags to a type of device that the platform does not have. */
void api_type_of_no_device(struct test *t, struct arguments *a);

extern const struct row api_null_context[], api_null_queue[], api_wait_list_rows[];
extern const struct row api_enqueue_rows[];  /* the last two, and an event of another context */
extern const struct row api_blocking_rows[]; /* a failed event in the wait list */
/* clang-format off */
#define FOREIGN_QUEUE { "foreign_queue", CL_INVALID_CONTEXT, GIVE(queue, api_foreign_queue) }
/* clang-format on */

/* As api_context(), but the worker keeps it for all who give that key, the address of a static. */
cl_context api_lasting_context(struct test *t, const struct arguments *a, const void *key);
