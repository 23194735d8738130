#include "suites/api/query.h"

#include "suites/api/objects.h"

#include <inttypes.h>
#include <regex.h>

/* No answer comes near LONGEST. SPARE bytes after a buffer show what a driver writes past it. */
enum { LONGEST = 16 << 20, SPARE = 64 };

struct known {
    cl_uint query;
    const uint8_t *bytes;
    size_t size;
    bool is_handle;
    const struct known *earlier;
};

void api_know(struct test *t, struct arguments *a, cl_uint query, const void *bytes, size_t size,
              bool is_handle)
{
    a->known = KEPT(t, struct known, { query, api_copy(t, bytes, size), size, is_handle, a->known });
}

static const struct known *known_answer(const struct arguments *a, const struct query *query)
{
    const struct known *known = a->known;
    while (known && known->query != query->id)
        known = known->earlier;
    return known;
}

static bool has_rule(const struct query *query)
{
    return query->most || query->pattern || query->zero_without || query->rule || query->unconstrained;
}

/* ---- Judging a value ---- */

static const char *described(struct test *t, const struct answer *answer)
{
    if (answer->query->shape == SHAPE_TEXT)
        return test_format(t, "\"%.*s\"", (int)answer->size, (const char *)answer->bytes);
    if (answer->query->shape == SHAPE_ARRAY)
        return test_format(t, "%zu bytes, starting with %#" PRIx64, answer->size, answer->number);
    return test_format(t, "%" PRIu64 " (%#" PRIx64 ")", answer->number, answer->number);
}

void api_expect_that(struct test *t, const struct answer *answer, bool holds, const char *allowed,
                     const char *right)
{
    test_checked(t, 1);
    if (!holds)
        test_report(t, (struct finding){
                           .input = answer->query->name,
                           .got = described(t, answer),
                           .allowed = allowed,
                           .evidence = { .code = right ? test_format(t, "return verdict(%s);", right) : NULL,
                                         .arrays = { answer->bytes, answer->arguments->object } } });
}

void api_expect_between(struct test *t, const struct answer *answer, uint64_t least, uint64_t most)
{
    test_checked(t, 1);
    if (answer->number >= least && answer->number <= most)
        return;
    const char *allowed = least == most        ? test_format(t, "%" PRIu64, least)
                          : most == UINT64_MAX ? test_format(t, "at least %" PRIu64, least)
                                               : test_format(t, "%" PRIu64 " to %" PRIu64, least, most);
    test_report(t, (struct finding){ .input = answer->query->name,
                                     .got = described(t, answer),
                                     .allowed = allowed,
                                     .evidence = { .at = answer->bytes,
                                                   .type = answer->query->size == 4 ? U32 : U64,
                                                   .low = (double)least,
                                                   .high = (double)most } });
}

static void expect_match(struct test *t, const struct answer *answer, const char *pattern)
{
    regex_t compiled;
    if (regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB) != 0)
        test_error(t, "%s is no regular expression", pattern);
    const bool matches = regexec(&compiled, answer->bytes, 0, NULL, 0) == 0;
    regfree(&compiled);
    api_expect_that(t, answer, matches, test_format(t, "a text that matches %s", pattern),
                    test_format(t, "text_matches((char *)$0, \"%s\")", pattern));
}

/* An address differs from run to run, so the report leaves it out. */
static void expect_handle(struct test *t, const char *what, const uint8_t *got, const uint8_t *expected)
{
    void *handle, *right;
    memcpy(&handle, got, sizeof handle);
    memcpy(&right, expected, sizeof right);
    test_checked(t, 1);
    if (handle != right)
        test_report(t, (struct finding){ .input = what,
                                         .got = handle ? "another address" : "NULL",
                                         .allowed = right ? "the one that it was made with" : "NULL",
                                         .evidence = { .code = "return verdict(*(void **)$0 == (void *)$1);",
                                                       .arrays = { got, right } } });
}

static void expect_known(struct test *t, const struct answer *answer, const struct known *known)
{
    const struct query *query = answer->query;
    const uint8_t *got = answer->bytes;
    if (query->shape == SHAPE_TEXT && strcmp(answer->bytes, (const char *)known->bytes) != 0)
        test_report(t, (struct finding){ .input = query->name,
                                         .got = described(t, answer),
                                         .allowed = test_format(t, "\"%s\"", known->bytes),
                                         .evidence = { .at = got,
                                                       .bytes = known->bytes,
                                                       .size = MIN(answer->size, known->size) } });
    expect_number(t, test_format(t, "the size of %s", query->name), (int64_t)answer->size,
                  (int64_t)known->size);
    if (query->shape == SHAPE_TEXT)
        return;
    const size_t step = query->size % sizeof(cl_ulong) ? MIN(query->size, sizeof(cl_uint)) : sizeof(cl_ulong);
    for (size_t at = 0; at < known->size; at += step) {
        const bool is_platform = step == sizeof(void *) &&
                                 memcmp(known->bytes + at, &answer->arguments->platform, sizeof(void *)) == 0;
        const char *what =
            known->size > step ? test_format(t, "%s, at byte %zu", query->name, at) : query->name;
        if (known->is_handle || is_platform)
            expect_handle(t, what, got + at, known->bytes + at);
        else
            expect_values(t, what, step == 1 ? U8 : step == 4 ? U32 : U64, got + at, known->bytes + at, 1);
    }
}

static void expect_size_fits_type(struct test *t, const struct query *query, const size_t *size)
{
    const char *what = test_format(t, "the size of %s", query->name);
    if (query->shape == SHAPE_ONE)
        expect_number(t, what, (int64_t)*size, (int64_t)query->size);
    const size_t least = query->shape == SHAPE_TEXT;
    if (*size % query->size || *size < least || *size > LONGEST)
        test_report(t, (struct finding){
                           .input = what,
                           .got = test_format(t, "%zu", *size),
                           .allowed = least ? "a text's length with its NUL"
                                            : test_format(t, "a multiple of %zu", query->size),
                           .evidence = { .code = test_format(t,
                                                             "size_t size = *(size_t *)$0;\nreturn verdict("
                                                             "size %% %zu == 0 && size - %zu <= %d);",
                                                             query->size, least, LONGEST),
                                         .arrays = { size } } });
}

void api_judge_answer(struct test *t, const struct arguments *a, const struct query *query)
{
    expect_size_fits_type(t, query, a->answer_size);
    struct answer answer = { query, a, a->answer, .size = *(const size_t *)a->answer_size };
    if (answer.size > a->size)
        test_fail(t, "%s succeeds with a buffer of %zu bytes, but has %zu", query->name, a->size,
                  answer.size);
    memcpy(&answer.number, answer.bytes, MIN(answer.size, sizeof answer.number));
    if (query->shape == SHAPE_TEXT)
        expect_bytes(t, test_format(t, "the end of %s", query->name),
                     (const char *)answer.bytes + answer.size - 1, "", 1);
    else if (query->shape == SHAPE_ONE)
        api_expect_that(t, &answer, (cl_uint)answer.number != 0x01010101U * POISON_BYTE,
                        "a value, not the poison that was there before", "*(cl_uint *)$0 != 0x7B7B7B7B");

    const struct known *known = known_answer(a, query);
    if (known) {
        expect_known(t, &answer, known);
        return;
    }
    if (!has_rule(query))
        test_error(t, "%s has neither a known answer nor a rule", query->name);
    if (query->zero_without && !api_has(t, query->zero_without)) {
        api_expect_between(t, &answer, 0, 0);
        return;
    }
    if (query->most)
        api_expect_between(t, &answer, query->least, query->most);
    if (query->pattern)
        expect_match(t, &answer, query->pattern);
    if (query->rule)
        query->rule(t, &answer);
}

/* ---- Asking ---- */

static void *poisoned(struct test *t, size_t size)
{
    return memset(test_alloc(t, size), POISON_BYTE, size);
}

static void give_room(struct test *t, struct arguments *a, size_t room)
{
    a->size = room;
    a->answer = poisoned(t, room + SPARE);
    a->answer_size = poisoned(t, sizeof(size_t));
}

/* For the first query of a table, which is short. */
void api_prepare_query(struct test *t, struct arguments *a, const struct query *query)
{
    a->name = query->id;
    give_room(t, a, BYTES);
}

struct question {
    const struct api_call *call;
    const struct subject *subject;
    struct arguments arguments;
    const struct query *query;
};

static void give_no_buffer(struct test *t, struct arguments *a, const struct query *query, size_t room)
{
    give_room(t, a, room);
    a->name = query->id;
    a->answer = NULL;
}

static size_t ask_size(struct test *t, const struct question *q, struct arguments *a)
{
    api_require(t, q->query->needs);
    give_no_buffer(t, a, q->query, 0);
    api_make(t, q->call, a);
    if (*(const size_t *)a->answer_size > LONGEST)
        expect_size_fits_type(t, q->query, a->answer_size);
    return *(const size_t *)a->answer_size;
}

static void query_answers(struct test *t, const void *context)
{
    const struct question *q = context;
    struct arguments a = q->arguments;
    const size_t size = ask_size(t, q, &a);
    expect_size_fits_type(t, q->query, a.answer_size);
    const char *what = test_format(t, "the size of %s, asked again", q->query->name);

    /* For an empty array, the text leaves open whether a buffer of no bytes is too short. NVIDIA says so. */
    for (size_t room = size ? size : SPARE; room <= size + SPARE; room += SPARE) {
        test_doing(t, "asking with a buffer of %zu bytes", room);
        give_room(t, &a, room);
        api_make(t, q->call, &a);
        expect_number(t, what, (int64_t)*(const size_t *)a.answer_size, (int64_t)size);
        expect_poison(t, "what follows the buffer", (const char *)a.answer + room, SPARE);
        api_judge_answer(t, &a, q->query);
    }
}

static void short_buffer_is_refused(struct test *t, const void *context)
{
    const struct question *q = context;
    struct arguments a = q->arguments;
    const size_t size = ask_size(t, q, &a);
    if (!size) /* no buffer is too short for an empty array */
        return;
    give_room(t, &a, size - 1);
    api_expect_refusal(t, q->call, &a, CL_INVALID_VALUE, 0);
    expect_poison(t, "what follows the buffer", (const char *)a.answer + a.size, SPARE);
}

static bool is_asked(const struct question *q, const struct query *query)
{
    return known_answer(&q->arguments, query) || (!q->subject->name && has_rule(query));
}

/* A case of its own, so that a driver that gets this wrong still has its values judged. */
static void size_without_buffer_is_ignored(struct test *t, const void *context)
{
    const struct question *q = context;
    for (const struct query *query = q->call->queries; query->name; query++) {
        if (!is_asked(q, query) || !api_has(t, query->needs))
            continue;
        struct arguments a = q->arguments;
        test_doing(t, "asking for %s with a size of 1 and no buffer", query->name);
        give_no_buffer(t, &a, query, 0);
        if (q->call->make(t, &a) != CL_SUCCESS) /* the query's own case reports that */
            continue;
        const size_t size = *(const size_t *)a.answer_size;
        give_no_buffer(t, &a, query, 1);
        api_make(t, q->call, &a);
        expect_number(t, test_format(t, "the size of %s, asked again", query->name),
                      (int64_t)*(const size_t *)a.answer_size, (int64_t)size);
    }
}

static void make_subject(struct test *t, void *context)
{
    struct question *q = context;
    api_require(t, q->subject->needs);
    q->arguments = api_arguments(t, false);
    q->subject->prepare(t, &q->arguments);
}

/* "CL_DEVICE_MAX_SAMPLERS" is the case max_samplers. CL_DRIVER_VERSION has a first word of its own. */
static const char *short_name(const struct api_call *call, const struct query *query)
{
    const size_t shared =
        (size_t)(strchr(call->queries->name + strlen("CL_"), '_') + 1 - call->queries->name);
    return query->name + (strncmp(query->name, call->queries->name, shared) == 0 ? shared : strlen("CL_"));
}

static void ask_subject(struct test *t, const struct api_call *call, const struct subject *subject,
                        bool *was_shortened)
{
    struct question q = { call, .subject = subject };
    const bool is_first = !subject->name;
    const char *prefix = is_first ? "" : test_format(t, "%s/", subject->name);
    if (!test_step(t, make_subject, &q, "%screate", prefix))
        return;
    for (q.query = call->queries; q.query->name; q.query++) {
        if (!is_asked(&q, q.query))
            continue;
        test_case(t, query_answers, &q, "%s%s", prefix, short_name(call, q.query));
        /* One subject is enough for a short buffer, unless the answer's length varies. */
        bool *shortened = &was_shortened[q.query - call->queries];
        if (!*shortened || q.query->shape == SHAPE_ARRAY)
            test_case(t, short_buffer_is_refused, &q, "%s%s/short", prefix, short_name(call, q.query));
        *shortened = true;
    }
    if (is_first)
        test_case(t, size_without_buffer_is_ignored, &q, "ignored_size");
}

void api_run_queries(struct test *t)
{
    const struct api_call *call = test_definition(t)->row;
    api_require(t, call->feature);
    size_t count = 0;
    while (call->queries[count].name)
        count++;
    bool *was_shortened = test_alloc(t, count * sizeof *was_shortened);
    ask_subject(t, call, &(struct subject){ .prepare = call->prepare }, was_shortened);
    for (const struct subject *subject = call->subjects; subject && subject->name; subject++)
        ask_subject(t, call, subject, was_shortened);
}

const struct row api_query_rows[] = {
    { "unknown_query", CL_INVALID_VALUE, SET(name, UNKNOWN_NAME) },
    { "no_room", CL_INVALID_VALUE, SET(size, 0) },
    { 0 },
};
