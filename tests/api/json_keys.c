// Prints the path and the type of every value in the JSON on standard input: json_keys NAME
#include <jansson.h>

#include <stdio.h>

static const char *type_name(const json_t *value) {
    if (json_is_number(value)) {
        return "number";
    }
    if (json_is_boolean(value)) {
        return "boolean";
    }
    if (json_is_string(value)) {
        return "string";
    }
    if (json_is_array(value)) {
        return "array";
    }
    return json_is_object(value) ? "object" : "null";
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the tool's own reports.
static void print_keys(const char *path, json_t *value) {
    printf("%s %s\n", path, type_name(value));
    char inner[256];
    for (void *member = json_object_iter(value); member != NULL; member = json_object_iter_next(value, member)) {
        snprintf(inner, sizeof inner, "%s.%s", path, json_object_iter_key(member));
        print_keys(inner, json_object_iter_value(member));
    }
    snprintf(inner, sizeof inner, "%s[]", path);
    for (size_t index = 0; index < json_array_size(value); index++) {
        print_keys(inner, json_array_get(value, index));
    }
}

int main(int count, char **arguments) {
    json_t *root = count == 2 ? json_loadf(stdin, 0, NULL) : NULL;
    if (root == NULL) {
        fprintf(stderr, "json_keys needs a name, and JSON on standard input\n");
        return 1;
    }
    print_keys(arguments[1], root);
    json_decref(root);
    return 0;
}
