#include "harness/test/catalog.h"

#include "harness/base/text.h"

#include <stdlib.h>
#include <string.h>

static const float default_cost = 0.5F;

static struct {
    void (**adders)(void);
    size_t adder_count;
    const struct suite_option **options;
    size_t option_count;
    struct test_definition *tests;
    size_t count, capacity;
    bool built;
} catalog;

void catalog_register(void (*add_tests)(void))
{
    catalog.adders = reallocate(catalog.adders, catalog.adder_count + 1, sizeof *catalog.adders);
    catalog.adders[catalog.adder_count++] = add_tests;
}

void suite_option_register(const struct suite_option *option)
{
    catalog.options = reallocate(catalog.options, catalog.option_count + 1, sizeof *catalog.options);
    catalog.options[catalog.option_count++] = option;
}

const struct suite_option *const *suite_options(size_t *count)
{
    *count = catalog.option_count;
    return catalog.options;
}

struct parameters parameters_copy(const char *type, const void *value, size_t size)
{
    static struct copy {
        struct copy *older; /* keeps every copy within a leak checker's reach */
        max_align_t value[];
    } *newest;
    struct copy *copy = allocate(1, sizeof *copy + size);
    copy->older = newest;
    newest = copy;
    return (struct parameters){ type, memcpy(copy->value, value, size) };
}

static bool is_valid_name(const char *name)
{
    size_t length = strlen(name);
    return strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_.+-/") == length && strchr(name, '/') &&
           name[0] != '/' && name[length - 1] != '/' && !strstr(name, "//");
}

static const char *copy(const char *text)
{
    return text ? format_text("%s", text) : NULL;
}

void catalog_add(struct test_definition definition, const char *name_format, ...)
{
    va_list arguments;
    va_start(arguments, name_format);
    definition.name = format_text_list(name_format, arguments);
    va_end(arguments);
    if (!is_valid_name(definition.name))
        die(EXIT_INCOMPLETE, "the test name \"%s\" is malformed", definition.name);
    definition.why = copy(definition.why);
    definition.spec = copy(definition.spec);
    definition.limit = copy(definition.limit);
    definition.subject = copy(definition.subject);
    definition.needs = copy(definition.needs);
    definition.group = copy(definition.group);
    if (definition.cost == 0)
        definition.cost = default_cost;

    if (catalog.count == catalog.capacity) {
        catalog.capacity = 2 * catalog.capacity + 1024;
        catalog.tests = reallocate(catalog.tests, catalog.capacity, sizeof *catalog.tests);
    }
    catalog.tests[catalog.count++] = definition;
}

static int compare_tests(const void *left, const void *right)
{
    const struct test_definition *a = left, *b = right;
    int order = strcmp(a->name, b->name);
    return order ? order : a->benchmark - b->benchmark;
}

const struct test_definition *catalog_tests(size_t *count)
{
    if (!catalog.built) {
        catalog.built = true;
        for (size_t i = 0; i < catalog.adder_count; i++)
            catalog.adders[i]();
        if (catalog.count)
            qsort(catalog.tests, catalog.count, sizeof *catalog.tests, compare_tests);
        for (size_t i = 1; i < catalog.count; i++)
            if (compare_tests(&catalog.tests[i - 1], &catalog.tests[i]) == 0)
                die(EXIT_INCOMPLETE, "two tests are named %s", catalog.tests[i].name);
    }
    *count = catalog.count;
    return catalog.tests;
}

const struct test_definition *catalog_find(const char *name, bool benchmark)
{
    size_t count;
    const struct test_definition *tests = catalog_tests(&count),
                                 key = { .name = name, .benchmark = benchmark };
    return bsearch(&key, tests, count, sizeof *tests, compare_tests);
}

char *catalog_subject(const struct test_definition *test)
{
    if (test->subject)
        return format_text("%s", test->subject);
    const char *name = test->name, *second = strchr(name, '/') + 1;
    const size_t least = (size_t)(second - name) + strcspn(second, "/");
    size_t length = strlen(name);
    for (const struct test_definition *other = catalog.tests; other < catalog.tests + catalog.count;
         other++) {
        if (strncmp(other->name, name, least + 1) != 0 || other->benchmark != test->benchmark ||
            strcmp(or_empty(other->why), or_empty(test->why)) != 0)
            continue;
        while (length > least && (strncmp(other->name, name, length) != 0 ||
                                  !strchr("/", other->name[length]) || !strchr("/", name[length])))
            length--;
    }
    return format_text("%.*s", (int)length, name);
}
