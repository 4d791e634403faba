// Which textures a model needs. An image becomes one texture for each way in which materials need it filtered.
//
// A use is one map of one material, numbered through all of them: material * TESS_MAP_COUNT + map.
#ifndef TESS_TEXTURE_USES_H
#define TESS_TEXTURE_USES_H

#include "base/error.h"

#include <tessera/model.h>

// `first_use` is the lowest that needs the same texture. It has been visited already, unless it is `use` itself.
typedef tess_status (*tess_use_visitor)(void *user, size_t use, size_t first_use, tess_error *error);

// TESS_ERROR_INVALID_ARGUMENT if a material names an image that the model lacks.
tess_status tess_check_uses(const tess_model *model, tess_error *error);

// Visits every use that names one of the model's images, until a visit fails. It allocates nothing.
tess_status tess_visit_uses(const tess_model *model, tess_use_visitor visit, void *user, tess_error *error);

tess_texture_desc tess_describe_use(const tess_model *model, size_t use);

#endif
