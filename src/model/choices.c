// Finding a model's clips and variants by what a person would type.
#include "base/error.h"

#include <tessera/animation.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Records that start with their name.
typedef struct named_list {
    const char *kind;
    const void *items;
    size_t item_size;
    uint32_t count;
} named_list;

static const char *name_at(named_list list, uint32_t index) {
    const char *name = *(const char *const *)((const char *)list.items + index * list.item_size);
    return name != NULL ? name : "";
}

static tess_status refuse(named_list list, const char *wanted, tess_error *error) {
    if (list.count == 0) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "the model has no %s '%.100s'; it has no %ss", list.kind,
                         wanted, list.kind);
    }
    char names[700] = "";
    size_t length = 0;
    uint32_t index = 0;
    for (; index < list.count && length + 100 < sizeof names; index++) {
        const char *name = name_at(list, index);
        length += (size_t)snprintf(names + length, sizeof names - length, "%s%u (%.80s)", index > 0 ? ", " : "", index,
                                   name[0] != '\0' ? name : "unnamed");
    }
    return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "the model has no %s '%.100s'; its %ss are %s%s", list.kind,
                     wanted, list.kind, names, index < list.count ? " and more" : "");
}

static tess_status find(named_list list, const char *name, uint32_t *found, tess_error *error) {
    for (*found = 0; *found < list.count; ++*found) {
        if (strcmp(name_at(list, *found), name) == 0) {
            return TESS_OK;
        }
    }
    const bool is_number = name[0] != '\0' && name[strspn(name, "0123456789")] == '\0';
    const unsigned long long index = strtoull(name, NULL, 10);
    *found = is_number && index < list.count ? (uint32_t)index : TESS_NO_INDEX;
    return *found != TESS_NO_INDEX ? TESS_OK : refuse(list, name, error);
}

tess_status tess_model_find_clip(const tess_model *model, const char *name, uint32_t *clip, tess_error *error) {
    return find((named_list){"clip", model->clips, sizeof *model->clips, model->clip_count}, name, clip, error);
}

tess_status tess_model_find_variant(const tess_model *model, const char *name, uint32_t *variant, tess_error *error) {
    const named_list list = {"variant", model->variants, sizeof *model->variants, model->variant_count};
    return find(list, name, variant, error);
}
