/*
 * The queries of a clGet*Info. api/CALL/queries asks each of every subject that knows its answer, in two
 * cases:
 *
 *   SUBJECT/QUERY        the size without a buffer; the value in a buffer that fits, and in a larger one
 *   SUBJECT/QUERY/short  a buffer that is one byte short is refused, and nothing is written past it
 *
 * The first subject is the call's own `prepare`. It has no name, and is also asked the queries that have a
 * rule.
 */
#pragma once

#include "suites/api/call.h"

struct answer {
    const struct query *query;
    const struct arguments *arguments;
    const void *bytes;
    size_t size;
    uint64_t number; /* the first 8 bytes, zero-extended */
};

struct query {
    cl_uint id;
    const char *name;
    size_t size; /* of the answer, or of one element */
    enum { SHAPE_ONE, SHAPE_ARRAY, SHAPE_TEXT } shape;
    const char *needs; /* see api_has() */

    /* For a value that no subject knows, at least one of these. */
    uint64_t least, most; /* if `most` is not 0 */
    const char *pattern;  /* a POSIX extended regular expression, with no quote or backslash */
    const char *zero_without;
    void (*rule)(struct test *t, const struct answer *answer);
    bool unconstrained; /* the vendor's choice, or judged by a test under program/ */
};

/* Makes an object in `a`, and says with KNOW what it must answer. */
struct subject {
    const char *name;
    argument_function *prepare;
    const char *needs;
};

/* clang-format off */
#define ONE(query, type) .id = query, .name = #query, .size = sizeof(type)
#define ARRAY(query, type) .id = query, .name = #query, .size = sizeof(type), .shape = SHAPE_ARRAY
#define TEXT(query) .id = query, .name = #query, .size = 1, .shape = SHAPE_TEXT
#define FREE(query, type) .id = query, .name = #query, .size = sizeof(type), .unconstrained = true
#define BOOLEAN(query) .id = query, .name = #query, .size = sizeof(cl_bool), .most = CL_TRUE
#define POSITIVE .least = 1, .most = UINT64_MAX
#define QUERIES(...) ((const struct query[]){ __VA_ARGS__, { 0 } })
#define SUBJECTS(...) ((const struct subject[]){ __VA_ARGS__, { 0 } })

/* Defines make_FUNCTION for a query, whose last four arguments are always the same. */
#define ASKS(function, ...) RETURNS_ERROR(function, __VA_ARGS__, a->name, a->size, a->answer, a->answer_size)

#define KNOW(query, type, ...) api_know(t, a, query, (type[]){ __VA_ARGS__ }, sizeof((type[]){ __VA_ARGS__ }), false)
#define KNOW_HANDLE(query, handle) api_know(t, a, query, (const void *[]){ handle }, sizeof(void *), true)
#define KNOW_TEXT(query, text) api_know(t, a, query, text, strlen(text) + 1, false)
#define KNOW_EMPTY(query) api_know(t, a, query, "", 0, false)
/* clang-format on */
/* A later answer replaces an earlier one. A handle is an OpenCL object or a host pointer. */
void api_know(struct test *t, struct arguments *a, cl_uint query, const void *bytes, size_t size,
              bool is_handle);

/* For rules. */
void api_expect_between(struct test *t, const struct answer *answer, uint64_t least, uint64_t most);
/* Fails unless `holds`. For `clvet repro`, `right` says the same in C, where $0 is the answer's address and
 * $1 the object. */
void api_expect_that(struct test *t, const struct answer *answer, bool holds, const char *allowed,
                     const char *right);

extern const struct row api_query_rows[];

/* For call.c. */
void api_prepare_query(struct test *t, struct arguments *a, const struct query *query);
void api_judge_answer(struct test *t, const struct arguments *a, const struct query *query);
void api_run_queries(struct test *t);
