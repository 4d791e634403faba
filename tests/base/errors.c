// Messages are UTF-8, whatever they quote and wherever they are cut.
#include "base/error.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static void broken_characters_become_question_marks(void **state) {
    (void)state;
    tess_error error;
    tess_error_set(&error, TESS_ERROR_FILE, "%s and %.1s", "\xC3\xA9\xE9", "\xC3\xA9");
    assert_true(strcmp(error.message, "\xC3\xA9? and ?") == 0);

    char longest[sizeof error.message] = {0};
    memset(longest, 'a', sizeof longest - 2);
    tess_error_prefix(&error, "%s", longest);
    assert_true(strcmp(error.message + sizeof longest - 3, "a?") == 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(broken_characters_become_question_marks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
