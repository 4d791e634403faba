#include "gpu/wgsl/shader_source.h"

#include "base/memory.h"

#include <ctype.h>
#include <stdio.h>

// The kinds of resource that a shader can declare.

typedef struct named_value {
    const char *name;
    uint32_t value;
} named_value;

static const named_value address_spaces[] = {
    {"<uniform>", WGPUBufferBindingType_Uniform},
    {"<storage>", WGPUBufferBindingType_ReadOnlyStorage},
    {"<storage,read>", WGPUBufferBindingType_ReadOnlyStorage},
    {"<storage,read_write>", WGPUBufferBindingType_Storage},
};

static const named_value dimensions[] = {
    {"2d", WGPUTextureViewDimension_2D},
    {"2d_array", WGPUTextureViewDimension_2DArray},
    {"3d", WGPUTextureViewDimension_3D},
    {"cube", WGPUTextureViewDimension_Cube},
};

static const named_value sample_types[] = {
    {"f32", WGPUTextureSampleType_Float},
    {"u32", WGPUTextureSampleType_Uint},
    {"i32", WGPUTextureSampleType_Sint},
};

static const named_value storage_formats[] = {
    {"rgba8unorm", WGPUTextureFormat_RGBA8Unorm},   {"rgba16float", WGPUTextureFormat_RGBA16Float},
    {"rgba32float", WGPUTextureFormat_RGBA32Float}, {"rgba32uint", WGPUTextureFormat_RGBA32Uint},
    {"r32float", WGPUTextureFormat_R32Float},       {"r32uint", WGPUTextureFormat_R32Uint},
    {"rg32uint", WGPUTextureFormat_RG32Uint},
};

#define LOOK_UP(table, name, field) look_up((table), TESS_COUNT(table), (name), &(field), sizeof(field))

// `field` has an enumerated type.
static bool look_up(const named_value *table, size_t count, const char *name, void *field, size_t field_bytes) {
    for (size_t index = 0; index < count; index++) {
        if (strcmp(table[index].name, name) == 0 && field_bytes == sizeof table[index].value) {
            memcpy(field, &table[index].value, field_bytes);
            return true;
        }
    }
    return false;
}

static bool describe_handle(const char *type, tess_shader_resource *resource) {
    WGPUBindGroupLayoutEntry *layout = &resource->layout;
    char dimension[16];
    char element[16];
    char access[16];
    if (strcmp(type, "sampler") == 0) {
        layout->sampler.type = WGPUSamplerBindingType_Filtering;
        return true;
    }
    if (strcmp(type, "texture_depth_2d") == 0) {
        layout->texture.sampleType = WGPUTextureSampleType_Depth;
        layout->texture.viewDimension = WGPUTextureViewDimension_2D;
        return true;
    }
    if (sscanf(type, "texture_storage_%15[^<]<%15[^,],%15[^>]", dimension, element, access) == 3) {
        layout->storageTexture.access = WGPUStorageTextureAccess_WriteOnly;
        resource->written = true;
        return strcmp(access, "write") == 0 && LOOK_UP(dimensions, dimension, layout->storageTexture.viewDimension) &&
               LOOK_UP(storage_formats, element, layout->storageTexture.format);
    }
    return sscanf(type, "texture_%15[^<]<%15[^>]", dimension, element) == 2 &&
           LOOK_UP(dimensions, dimension, layout->texture.viewDimension) &&
           LOOK_UP(sample_types, element, layout->texture.sampleType);
}

// Fills in the name, `written` and the layout's type from a WGSL declaration. False if it is of no known kind.
static bool resource_describe(const char *declaration, tess_shader_resource *resource) {
    char tight[256] = "";
    size_t length = 0;
    for (const char *next = declaration; *next != '\0' && length + 1 < sizeof tight; next++) {
        tight[length] = *next;
        length += isspace((unsigned char)*next) ? 0 : 1;
    }
    tight[length] = '\0';
    if (strncmp(tight, "var", strlen("var")) != 0) {
        return false;
    }
    const char *rest = tight + strlen("var");
    char space[32] = "";
    if (*rest == '<') {
        snprintf(space, sizeof space, "%.*s", (int)strcspn(rest, ">") + 1, rest);
        rest += strlen(space);
    }
    char type[64];
    _Static_assert(TESS_RESOURCE_NAME_BYTES == 48, "the width below must follow");
    if (sscanf(rest, "%47[^:]:%63[^;]", resource->name, type) != 2) {
        return false;
    }
    if (space[0] == '\0') {
        return describe_handle(type, resource);
    }
    const bool is_known = LOOK_UP(address_spaces, space, resource->layout.buffer.type);
    resource->written = resource->layout.buffer.type == WGPUBufferBindingType_Storage;
    return is_known;
}

#define MAX_INCLUDED_FILES 96
#define MAX_DIRECTIVE_LENGTH 256
#define PRELUDE "tessera.wgsl"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

typedef struct assembler {
    const tess_allocator *allocator;
    const tess_shader_file *files;
    const char *defines;
    bool has_surfaces;
    const tess_shader_file *included[MAX_INCLUDED_FILES];
    uint32_t included_count;
    tess_shader_source *source;
    tess_error *error;
} assembler;

// The #if blocks and the block comments that are open in one file.
typedef struct conditions {
    uint32_t comments;
    uint32_t depth;
    uint32_t false_bits; // One for each open block whose lines are being dropped, the innermost lowest.
} conditions;

static tess_status append_line(assembler *state, const char *text, size_t length, tess_line_origin origin) {
    tess_shader_source *source = state->source;
    char *grown = tess_grow(state->allocator, source->text, &source->capacity, source->length + length + 2, 1);
    source->text = grown != NULL ? grown : source->text;
    tess_line_origin *lines =
        tess_grow(state->allocator, source->lines, &source->line_capacity, source->line_count + 1, sizeof *lines);
    source->lines = lines != NULL ? lines : source->lines;
    if (grown == NULL || lines == NULL) {
        return TESS_OUT_OF_MEMORY(state->error, "a shader's text");
    }
    memcpy(source->text + source->length, text, length);
    source->length += length;
    source->text[source->length++] = '\n';
    source->lines[source->line_count++] = origin;
    return TESS_OK;
}

static bool has_define(const char *defines, const char *name) {
    while (defines != NULL && *defines != '\0') {
        const size_t length = strcspn(defines, " ");
        if (length == strlen(name) && strncmp(defines, name, length) == 0) {
            return true;
        }
        defines += length + strspn(defines + length, " ");
    }
    return false;
}

static tess_status add_resource(assembler *state, const char *declaration, bool optional, tess_line_origin origin) {
    tess_shader_source *source = state->source;
    if (source->resource_count == TESS_MAX_SHADER_RESOURCES) {
        return TESS_FAIL(state->error, TESS_ERROR_CAPACITY, "a shader has at most %d resources",
                         TESS_MAX_SHADER_RESOURCES);
    }
    tess_shader_resource *resource = &source->resources[source->resource_count];
    if (!resource_describe(declaration, resource)) {
        return TESS_FAIL(state->error, TESS_ERROR_MALFORMED, "this kind of resource cannot be bound:%s", declaration);
    }
    if (origin.unit != 0 && state->has_surfaces) {
        return TESS_FAIL(state->error, TESS_ERROR_MALFORMED,
                         "a surface function cannot have the resource `%s`; use the material's parameters and maps",
                         resource->name);
    }
    resource->optional = optional;
    resource->is_hosts = origin.unit != 0;
    resource->layout.binding = source->resource_count++;
    char line[MAX_DIRECTIVE_LENGTH + 32];
    snprintf(line, sizeof line, "@group(0) @binding(%u)%s", resource->layout.binding, declaration);
    return append_line(state, line, strlen(line), origin);
}

static tess_status include_file(assembler *state, const char *name);

// What follows the keyword, or NULL if the directive has another.
static const char *after(const char *directive, const char *keyword) {
    const size_t length = strlen(keyword);
    const bool matches = strncmp(directive, keyword, length) == 0 && strchr(" \t", directive[length]) != NULL;
    return matches ? directive + length : NULL;
}

static tess_status obey(assembler *state, const char *directive, conditions *open, tess_line_origin origin) {
    char name[64];
    const bool is_kept = open->false_bits == 0;
    if (sscanf(directive, "#if %63s", name) == 1 && open->depth < 32 && origin.unit == 0) {
        const bool holds = name[0] == '!' ? !has_define(state->defines, name + 1) : has_define(state->defines, name);
        open->false_bits = open->false_bits << 1 | (holds ? 0u : 1u);
        open->depth++;
    } else if (after(directive, "#else") != NULL && open->depth > 0) {
        open->false_bits ^= 1u;
    } else if (after(directive, "#endif") != NULL && open->depth > 0) {
        open->false_bits >>= 1;
        open->depth--;
    } else if (sscanf(directive, "#include <%63[^>]", name) == 1 && (origin.unit == 0 || strcmp(name, PRELUDE) == 0)) {
        return is_kept ? include_file(state, name) : TESS_OK;
    } else if (after(directive, "#resource") != NULL) {
        return is_kept ? add_resource(state, after(directive, "#resource"), false, origin) : TESS_OK;
    } else if (after(directive, "#optional") != NULL && origin.unit == 0) {
        return is_kept ? add_resource(state, after(directive, "#optional"), true, origin) : TESS_OK;
    } else {
        return TESS_FAIL(state->error, TESS_ERROR_MALFORMED, "this directive is unknown or out of place: %s%s",
                         directive, origin.unit != 0 ? "; there are #include <" PRELUDE "> and #resource" : "");
    }
    return TESS_OK;
}

// How many bytes the character has; 0 if it is not UTF-8, or a control character other than a tab.
static size_t measure_character(const char *text) {
    static const uint32_t least_codes[] = {0, ' ', 0xa0, 0x800, 0x10000};
    const unsigned char first = (unsigned char)text[0];
    if (first < 0xc0 || first >= 0xf8) {
        return first == '\t' || (first >= ' ' && first <= '~') ? 1 : 0;
    }
    const size_t length = first < 0xe0 ? 2 : first < 0xf0 ? 3 : 4;
    uint32_t code = first & (0x7fu >> length);
    for (size_t index = 1; index < length; index++) {
        if (((unsigned char)text[index] & 0xc0u) != 0x80u) {
            return 0;
        }
        code = code << 6 | ((unsigned char)text[index] & 0x3fu);
    }
    const bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
    return code >= least_codes[length] && code <= 0x10ffff && !is_surrogate ? length : 0;
}

size_t tess_plain_text_length(const char *text, size_t most) {
    size_t length = 0;
    for (size_t next = measure_character(text); next > 0 && length + next <= most;
         next = measure_character(text + length)) {
        length += next;
    }
    return length;
}

// Block comments nest.
static void follow_comments(const char *line, size_t length, uint32_t *open) {
    for (size_t place = 0; place + 1 < length; place++) {
        if (strncmp(line + place, "/*", 2) == 0) {
            ++*open;
            place++;
        } else if (*open > 0 && strncmp(line + place, "*/", 2) == 0) {
            --*open;
            place++;
        } else if (*open == 0 && strncmp(line + place, "//", 2) == 0) {
            return;
        }
    }
}

static tess_status assemble_line(assembler *state, const char *line, conditions *open, tess_line_origin origin) {
    const size_t length = strcspn(line, "\r\n");
    const size_t indent = strspn(line, " \t");
    if (origin.unit != 0 && tess_plain_text_length(line, length) != length) {
        return TESS_FAIL(state->error, TESS_ERROR_MALFORMED, "this line is not UTF-8, or has a control character");
    }
    const bool is_directive = line[indent] == '#' && open->comments == 0;
    follow_comments(line, length, &open->comments);
    if (is_directive && open->comments > 0) {
        return TESS_FAIL(state->error, TESS_ERROR_MALFORMED, "a comment on a directive's line must end there");
    }
    if (is_directive) {
        char directive[MAX_DIRECTIVE_LENGTH];
        snprintf(directive, sizeof directive, "%.*s", (int)tess_plain_text_length(line + indent, sizeof directive - 1),
                 line + indent);
        return obey(state, directive, open, origin);
    }
    return open->false_bits == 0 ? append_line(state, line, length, origin) : TESS_OK;
}

static tess_status assemble_file(assembler *state, const tess_shader_file *file, uint32_t unit) {
    conditions open = {0};
    const char *line = file->text;
    line += strncmp(line, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0 ? strlen(BYTE_ORDER_MARK) : 0;
    for (uint32_t number = 1; *line != '\0'; number++) {
        const tess_status status = assemble_line(state, line, &open, (tess_line_origin){file, number, unit});
        if (status != TESS_OK) {
            tess_error_prefix(state->error, "%s:%u: ", file->name, number);
            return status;
        }
        line += strcspn(line, "\r\n");
        line += line[0] == '\r' && line[1] == '\n' ? 2 : line[0] != '\0' ? 1 : 0;
    }
    if (open.comments > 0) {
        return TESS_FAIL(state->error, TESS_ERROR_MALFORMED, "%s: a /* has no */", file->name);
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
    return assemble_file(state, file, 0);
}

// Its lines have no file. A fault in them lies with the function that is called.
static tess_status add_surface_define(assembler *state, const tess_program *program) {
    const tess_line_origin origin = {0};
    static const char head[] =
        "fn tess_host_surface(number: u32, point: TessPoint, given: TessSurface) -> TessSurface {";
    static const char tail[] = "return given; }";
    TESS_TRY(append_line(state, head, strlen(head), origin));
    for (uint32_t index = 0; index < program->host_file_count; index++) {
        if (program->host_files[index].text != NULL) {
            char call[96];
            snprintf(call, sizeof call, "if number == %uu { return surface_host%u(point, given); }", index, index + 1);
            TESS_TRY(append_line(state, call, strlen(call), origin));
        }
    }
    return append_line(state, tail, strlen(tail), origin);
}

tess_status tess_shader_assemble(const tess_allocator *allocator, const tess_shader_file *files,
                                 const tess_program *program, tess_shader_source *source, tess_error *error) {
    *source = (tess_shader_source){0};
    assembler state = {.allocator = allocator,
                       .files = files,
                       .defines = program->defines,
                       .has_surfaces = program->has_surfaces,
                       .source = source,
                       .error = error};
    if (program->file != NULL) {
        TESS_TRY(include_file(&state, program->file));
    }
    if (program->has_surfaces) {
        TESS_TRY(add_surface_define(&state, program));
    }
    // These come last, so that a missing bracket in one is not blamed on an embedded file.
    for (uint32_t index = 0; index < program->host_file_count; index++) {
        if (program->host_files[index].text != NULL) {
            TESS_TRY(assemble_file(&state, &program->host_files[index], index + 1));
        }
    }
    return TESS_OK;
}

void tess_shader_limit_uniforms(tess_shader_source *source, uint32_t most) {
    uint32_t count = 0;
    for (uint32_t index = 0; index < source->resource_count; index++) {
        count += source->resources[index].layout.buffer.type == WGPUBufferBindingType_Uniform;
    }
    for (uint32_t index = source->resource_count; index-- > 0 && count > most;) {
        tess_shader_resource *resource = &source->resources[index];
        char start[48];
        const int length = snprintf(start, sizeof start, "@binding(%u) var<uniform>", resource->layout.binding);
        char *declaration = resource->is_hosts ? NULL : strstr(source->text, start);
        if (declaration != NULL) {
            static const char space[] = "<storage>"; // As long as "<uniform>".
            memcpy(declaration + length - (sizeof space - 1), space, sizeof space - 1);
            resource->layout.buffer.type = WGPUBufferBindingType_ReadOnlyStorage;
            count--;
        }
    }
}

void tess_shader_source_release(const tess_allocator *allocator, tess_shader_source *source) {
    tess_release(allocator, source->text);
    tess_release(allocator, source->lines);
}
