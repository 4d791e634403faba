#include "gpu/shader_source.h"

#include "base/memory.h"

#include <stdio.h>

#define MAX_INCLUDED_FILES 64
#define MAX_DIRECTIVE_LENGTH 160

typedef struct assembler {
    const tess_allocator *allocator;
    const tess_shader_file *files;
    const char *switches;
    const tess_shader_file *included[MAX_INCLUDED_FILES];
    uint32_t included_count;
    tess_shader_source *source;
    tess_error *error;
} assembler;

// The #if blocks that are open in one file.
typedef struct conditions {
    uint32_t depth;
    uint32_t false_bits; // One for each open block whose lines are being dropped, the innermost lowest.
} conditions;

static tess_status append(assembler *state, const char *text, size_t length) {
    tess_shader_source *source = state->source;
    char *grown = tess_grow(state->allocator, source->text, &source->capacity, source->length + length + 1, 1);
    if (grown == NULL) {
        return TESS_OUT_OF_MEMORY(state->error, "a shader's text");
    }
    source->text = grown;
    memcpy(source->text + source->length, text, length);
    source->length += length;
    return TESS_OK;
}

static bool has_switch(const char *switches, const char *name) {
    while (switches != NULL && *switches != '\0') {
        const size_t length = strcspn(switches, " ");
        if (length == strlen(name) && strncmp(switches, name, length) == 0) {
            return true;
        }
        switches += length + strspn(switches + length, " ");
    }
    return false;
}

static bool describe_resource(const char *declaration, tess_shader_resource *resource) {
    WGPUBindGroupLayoutEntry *layout = &resource->layout;
    char type[64] = "";
    if (sscanf(declaration, "var<uniform> %31[a-z0-9_]", resource->name) == 1) {
        layout->buffer.type = WGPUBufferBindingType_Uniform;
    } else if (sscanf(declaration, "var<storage, read> %31[a-z0-9_]", resource->name) == 1) {
        layout->buffer.type = WGPUBufferBindingType_ReadOnlyStorage;
    } else if (sscanf(declaration, "var<storage, read_write> %31[a-z0-9_]", resource->name) == 1) {
        layout->buffer.type = WGPUBufferBindingType_Storage;
        resource->written = true;
    } else if (sscanf(declaration, "var %31[a-z0-9_]: %63[^;]", resource->name, type) == 2 &&
               strcmp(type, "sampler") == 0) {
        layout->sampler.type = WGPUSamplerBindingType_Filtering;
    } else if (strcmp(type, "texture_2d<f32>") == 0 || strcmp(type, "texture_2d_array<f32>") == 0) {
        layout->texture.sampleType = WGPUTextureSampleType_Float;
        layout->texture.viewDimension =
            strstr(type, "array") != NULL ? WGPUTextureViewDimension_2DArray : WGPUTextureViewDimension_2D;
    } else if (strcmp(type, "texture_2d_array<u32>") == 0) {
        layout->texture.sampleType = WGPUTextureSampleType_Uint;
        layout->texture.viewDimension = WGPUTextureViewDimension_2DArray;
    } else if (strcmp(type, "texture_storage_2d_array<rgba32uint, write>") == 0) {
        layout->storageTexture.access = WGPUStorageTextureAccess_WriteOnly;
        layout->storageTexture.format = WGPUTextureFormat_RGBA32Uint;
        layout->storageTexture.viewDimension = WGPUTextureViewDimension_2DArray;
        resource->written = true;
    } else if (strcmp(type, "texture_storage_2d<rgba8unorm, write>") == 0 ||
               strcmp(type, "texture_storage_2d<rgba16float, write>") == 0) {
        layout->storageTexture.access = WGPUStorageTextureAccess_WriteOnly;
        layout->storageTexture.format =
            strstr(type, "float") != NULL ? WGPUTextureFormat_RGBA16Float : WGPUTextureFormat_RGBA8Unorm;
        layout->storageTexture.viewDimension = WGPUTextureViewDimension_2D;
        resource->written = true;
    } else {
        return false;
    }
    return true;
}

static tess_status add_resource(assembler *state, const char *declaration) {
    tess_shader_source *source = state->source;
    if (source->resource_count == TESS_MAX_SHADER_RESOURCES) {
        return TESS_FAIL(state->error, TESS_ERROR_CAPACITY, "a shader has at most %d resources",
                         TESS_MAX_SHADER_RESOURCES);
    }
    tess_shader_resource *resource = &source->resources[source->resource_count];
    if (!describe_resource(declaration, resource)) {
        return TESS_FAIL(state->error, TESS_ERROR_MALFORMED, "this kind of resource cannot be bound: %s", declaration);
    }
    resource->layout.binding = source->resource_count++;
    char line[MAX_DIRECTIVE_LENGTH + 32];
    snprintf(line, sizeof line, "@group(0) @binding(%u) %s\n", resource->layout.binding, declaration);
    return append(state, line, strlen(line));
}

static tess_status include_file(assembler *state, const char *name);

static tess_status obey(assembler *state, const char *directive, conditions *open) {
    char name[64];
    if (sscanf(directive, "#if %63s", name) == 1 && open->depth < 32) {
        const bool holds = name[0] == '!' ? !has_switch(state->switches, name + 1) : has_switch(state->switches, name);
        open->false_bits = open->false_bits << 1 | (holds ? 0u : 1u);
        open->depth++;
    } else if (strcmp(directive, "#else") == 0 && open->depth > 0) {
        open->false_bits ^= 1u;
    } else if (strcmp(directive, "#endif") == 0 && open->depth > 0) {
        open->false_bits >>= 1;
        open->depth--;
    } else if (sscanf(directive, "#include <%63[^>]", name) == 1) {
        return open->false_bits == 0 ? include_file(state, name) : TESS_OK;
    } else if (strncmp(directive, "#resource ", strlen("#resource ")) == 0) {
        return open->false_bits == 0 ? add_resource(state, directive + strlen("#resource ")) : TESS_OK;
    } else {
        return TESS_FAIL(state->error, TESS_ERROR_MALFORMED, "this directive is unknown or out of place: %s",
                         directive);
    }
    return TESS_OK;
}

static tess_status assemble_lines(assembler *state, const tess_shader_file *file) {
    conditions open = {0};
    uint32_t number = 1;
    for (const char *line = file->text; *line != '\0'; number++) {
        const size_t length = strcspn(line, "\n");
        tess_status status = TESS_OK;
        if (line[0] == '#') {
            char directive[MAX_DIRECTIVE_LENGTH];
            snprintf(directive, sizeof directive, "%.*s", (int)strcspn(line, "\r\n"), line);
            status = obey(state, directive, &open);
        } else if (open.false_bits == 0) {
            status = append(state, line, length);
            status = status == TESS_OK ? append(state, "\n", 1) : status;
        }
        if (status != TESS_OK) {
            tess_error_prefix(state->error, "%s:%u: ", file->name, number);
            return status;
        }
        line += length + (line[length] == '\n' ? 1 : 0);
    }
    if (open.depth > 0) {
        return TESS_FAIL(state->error, TESS_ERROR_MALFORMED, "%s: an #if has no #endif", file->name);
    }
    return TESS_OK;
}

static tess_status include_file(assembler *state, const char *name) {
    const tess_shader_file *file = state->files;
    while (file->name != NULL && strcmp(file->name, name) != 0) {
        file++;
    }
    if (file->name == NULL) {
        return TESS_FAIL(state->error, TESS_ERROR_MALFORMED, "there is no built-in shader file %s", name);
    }
    for (uint32_t index = 0; index < state->included_count; index++) {
        if (state->included[index] == file) {
            return TESS_OK;
        }
    }
    if (state->included_count == MAX_INCLUDED_FILES) {
        return TESS_FAIL(state->error, TESS_ERROR_CAPACITY, "a shader includes at most %d files", MAX_INCLUDED_FILES);
    }
    state->included[state->included_count++] = file;
    return assemble_lines(state, file);
}

tess_status tess_shader_assemble(const tess_allocator *allocator, const tess_shader_file *files, const char *name,
                                 const char *switches, tess_shader_source *source, tess_error *error) {
    *source = (tess_shader_source){0};
    assembler state = {.allocator = allocator, .files = files, .switches = switches, .source = source, .error = error};
    return include_file(&state, name);
}
