#include "harness/test/catalog.h"

#include <stdlib.h>
#include <string.h>

static const float default_cost = 0.5F;

static struct {
    void (**adders)(void);
    size_t adder_count;
    const struct suite_option **options;
    size_t option_count;
    struct test_case *cases;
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

void catalog_add(struct test_case test_case, const char *name_format, ...)
{
    va_list arguments;
    va_start(arguments, name_format);
    test_case.name = format_text_list(name_format, arguments);
    va_end(arguments);
    if (!is_valid_name(test_case.name))
        die(EXIT_INCOMPLETE, "the test name \"%s\" is malformed", test_case.name);
    test_case.why = copy(test_case.why);
    test_case.spec = copy(test_case.spec);
    test_case.needs = copy(test_case.needs);
    test_case.group = copy(test_case.group);
    if (test_case.cost == 0)
        test_case.cost = default_cost;

    if (catalog.count == catalog.capacity) {
        catalog.capacity = 2 * catalog.capacity + 1024;
        catalog.cases = reallocate(catalog.cases, catalog.capacity, sizeof *catalog.cases);
    }
    catalog.cases[catalog.count++] = test_case;
}

static int compare_cases(const void *left, const void *right)
{
    const struct test_case *a = left, *b = right;
    int order = strcmp(a->name, b->name);
    return order ? order : a->benchmark - b->benchmark;
}

const struct test_case *catalog_cases(size_t *count)
{
    if (!catalog.built) {
        catalog.built = true;
        for (size_t i = 0; i < catalog.adder_count; i++)
            catalog.adders[i]();
        if (catalog.count)
            qsort(catalog.cases, catalog.count, sizeof *catalog.cases, compare_cases);
        for (size_t i = 1; i < catalog.count; i++)
            if (compare_cases(&catalog.cases[i - 1], &catalog.cases[i]) == 0)
                die(EXIT_INCOMPLETE, "two tests are named %s", catalog.cases[i].name);
    }
    *count = catalog.count;
    return catalog.cases;
}

const struct test_case *catalog_find(const char *name, bool benchmark)
{
    size_t count;
    const struct test_case *cases = catalog_cases(&count), key = { .name = name, .benchmark = benchmark };
    return bsearch(&key, cases, count, sizeof *cases, compare_cases);
}
