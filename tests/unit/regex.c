#include "harness/results/filter.h"
#include "reference/random.h"
#include "tests/unit/unit.h"

#include <regex.h>
#include <stdlib.h>
#include <string.h>

enum answer { NO_MATCH, MATCH, REFUSED };

static enum answer try_expression(const char *rust, const char *name)
{
    char *posix;
    regex_t compiled;
    enum answer answer = REFUSED;
    if (!regex_to_posix(rust, &posix) && regcomp(&compiled, posix, REG_EXTENDED | REG_NOSUB) == 0) {
        answer = regexec(&compiled, name, 0, NULL, 0) == 0 ? MATCH : NO_MATCH;
        regfree(&compiled);
    }
    free(posix);
    return answer;
}

static void rust_syntax_keeps_its_meaning_or_is_refused(void **state)
{
    (void)state;
    static const struct {
        const char *expression, *name;
        enum answer answer;
    } cases[] = {
        { "f\\d+$", "math/sin/f32", MATCH },
        { "f\\d+$", "math/sin/fd", NO_MATCH },
        { "^[\\w/]+$", "math/half_sin", MATCH },
        { "[\\d]", "d\\", NO_MATCH },
        { "^a[x\\-z]$", "a-", MATCH },
        { "^a[x\\-z]$", "ay", NO_MATCH },
        { "^(?:sin|cos)/", "cos/f32", MATCH },
        { "^ab+?c", "ac", NO_MATCH },
        { "a\\.b", "axb", NO_MATCH },
        { "a\\/b", "a/b", MATCH },
        { "^\\D{2,3}$", "abc", MATCH },
        { "[[:digit:]]", "f32", MATCH },
        { "(?i)sin", "sin", REFUSED },
        { "\\bsin", "sin", REFUSED },
        { "(a)\\1", "aa", REFUSED },
        { "[a&&b]", "a", REFUSED },
        { "((a{20}){20}){20}", "a", REFUSED },
        { "(a?){999}(b?){999}", "a", REFUSED },
        { "(a?b?c?d?e?f?g?h?i?j?k?l?m?n?o?p?q?){256}", "a", REFUSED },
        { "a{99999999999999999999}", "a", REFUSED },
        { "^(a{2}b){2}c{1,256}$", "aabaabc", MATCH },
        { "sin)", "sin)", REFUSED },
        { "sin\\", "sin", REFUSED },
        { "[sin", "sin", REFUSED },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        if (try_expression(cases[i].expression, cases[i].name) != cases[i].answer)
            fail_msg("%s on %s", cases[i].expression, cases[i].name);
}

static void escaped_text_matches_itself_and_any_text_is_survived(void **state)
{
    (void)state;
    static const char alphabet[] = "ad1\\[]^-:(){},?*+|$.&";
    struct random random = { 1 };
    for (int round = 0; round < 5000; round++) {
        char text[10] = { 0 }, escaped[20] = { 0 }, *end = escaped;
        for (size_t i = 0, length = 1 + random_below(&random, 9); i < length; i++) {
            text[i] = alphabet[random_below(&random, sizeof alphabet - 1)];
            if (!strchr("ad1", text[i]))
                *end++ = '\\';
            *end++ = text[i];
        }
        try_expression(text, "ad1");
        assert_int_equal(try_expression(escaped, text), MATCH);
    }
}

UNIT_TESTS(cmocka_unit_test(rust_syntax_keeps_its_meaning_or_is_refused),
           cmocka_unit_test(escaped_text_matches_itself_and_any_text_is_survived))
