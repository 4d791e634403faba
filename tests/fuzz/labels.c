#include "target.h"

#include "asset/files/labels_read.h"

#include <string.h>

bool run_input(const uint8_t *data, size_t size) {
    tess_arena arena = {0};
    const tess_bytes bytes = {tess_arena_copy(&arena, data, size, 1), size};
    tess_label_rule *rules = NULL;
    uint32_t count = 0;
    tess_error error = {0};
    const bool is_read = tess_label_rules_parse(&arena, bytes, &rules, &count, &error) == TESS_OK;
    REQUIRE(is_read || error.message[0] != '\0');
    require_utf8(error.message);
    for (uint32_t rule = 0; is_read && rule < count; rule++) {
        REQUIRE(rules[rule].id != 0 || rules[rule].has_class);
        require_utf8(rules[rule].name);
    }
    tess_arena_release(&arena);
    return is_read;
}

void make_seeds(void) {
    static const char labels[] =
        "{\"arm/hand\": {\"id\": 7, \"class\": 2},\n\"wheel*\": {\"class\": 0}, \"\\u00e9\": {\"id\": 1}}";
    add_seed(labels, strlen(labels));
}
