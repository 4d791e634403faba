// Parses a 3MF package's models, and places the items of its build.
#include "import/threemf/threemf.h"

#include "base/maths.h"
#include "import/common/raw_mesh.h"
#include "import/common/scalar.h"
#include "import/common/text.h"
#include "import/image/image.h"
#include "import/threemf/resources.h"
#include "model/animation.h"

#include <stdlib.h>

#define MOST_NESTED_COMPONENTS 256u
#define MOST_LAYERS 16u

typedef struct threemf_reader {
    tess_importer *importer;
    tess_threemf_resources resources;
    tess_key_set parts; // The models that have been named, from the root on.
    TESS_LIST(tess_threemf_reference) items;
    double root_unit;

    // Of what is being parsed.
    uint32_t part;
    double unit;
    tess_threemf_resource *resource;
    uint32_t object_group, object_entry; // What triangles have that say nothing themselves.
    bool has_plain_triangles;
    tess_polygon_mesh mesh;
} threemf_reader;

// Attributes.

static tess_text text_of(const char **attributes, const char *name) {
    const char *value = tess_xml_attribute(attributes, name);
    return tess_text_of_string(value != NULL ? value : "");
}

// Leaves `number` alone if there is no such attribute, unless it is needed.
static tess_status read_number(const threemf_reader *reader, const char **attributes, const char *name, bool is_needed,
                               double *number) {
    tess_text text = text_of(attributes, name);
    if ((is_needed || text.at < text.end) && !tess_text_take_number(&text, number)) {
        return TESS_MALFORMED(reader->importer, "%s is '%.*s', which is not a number", name, TESS_QUOTE(text));
    }
    return TESS_OK;
}

// Gives TESS_NO_INDEX for none, or a negative one.
static tess_status read_index(const threemf_reader *reader, const char **attributes, const char *name, bool is_needed,
                              uint32_t *index) {
    double number = -1.0;
    TESS_TRY(read_number(reader, attributes, name, is_needed, &number));
    *index = tess_is_count(number, UINT32_MAX) ? (uint32_t)number : TESS_NO_INDEX;
    return TESS_OK;
}

static tess_status read_indices(const threemf_reader *reader, tess_text text, size_t most, tess_index_list *list) {
    for (double number = 0.0; most > 0 && tess_text_take_number(&text, &number); most--) {
        TESS_TRY(TESS_APPEND(&reader->importer->scratch, *list,
                             tess_is_count(number, UINT32_MAX) ? (uint32_t)number : TESS_NO_INDEX));
    }
    return TESS_OK;
}

static tess_status copy_text(const threemf_reader *reader, tess_text text, const char **string) {
    char *copy = NULL;
    TESS_TRY(tess_text_copy(&reader->importer->scratch, text, &copy));
    *string = copy;
    return TESS_OK;
}

// #RRGGBB or #RRGGBBAA, in sRGB. Anything else is plain grey.
static void read_colour(const threemf_reader *reader, tess_text text, float colour[4]) {
    text = tess_text_trim(text);
    text.at += tess_text_starts_with(text, "#") ? 1 : 0;
    const size_t length = tess_text_length(text);
    const bool is_colour = (length == 6 || length == 8) && strspn(text.at, "0123456789abcdefABCDEF") == length;
    if (!is_colour && length > 0) {
        tess_import_warn(reader->importer, "colours that are not of the form #RRGGBB or #RRGGBBAA are plain");
    }
    const uint32_t bits = is_colour ? (uint32_t)strtoul(text.at, NULL, 16) : 0;
    const uint32_t rgba = length == 6 ? bits << 8 | 0xFF : bits;
    for (size_t i = 0; i < 3; i++) {
        colour[i] = is_colour ? tess_srgb_to_linear((float)(rgba >> (24 - 8 * i) & 0xFF) / 255.0f) : TESS_PLAIN_GREY;
    }
    colour[3] = is_colour ? (float)(rgba & 0xFF) / 255.0f : 1.0f;
}

// Resources.

static tess_status begin_model(threemf_reader *reader, const char **attributes) {
    static const struct {
        const char *name;
        double metres;
    } units[] = {{"micron", 1e-6}, {"centimeter", 0.01}, {"inch", 0.0254}, {"foot", 0.3048}, {"meter", 1.0}};
    reader->unit = 0.001;
    for (size_t i = 0; i < TESS_COUNT(units); i++) {
        reader->unit = tess_text_is(text_of(attributes, "unit"), units[i].name) ? units[i].metres : reader->unit;
    }
    reader->root_unit = reader->root_unit == 0.0 ? reader->unit : reader->root_unit;
    return TESS_OK;
}

// A tile style of "none" shows the layer below outside the image, which its border usually does too.
static tess_wrap wrap_of(tess_text style) {
    return tess_text_is(style, "mirror")                                 ? TESS_WRAP_MIRROR
           : tess_text_is(style, "clamp") || tess_text_is(style, "none") ? TESS_WRAP_CLAMP
                                                                         : TESS_WRAP_REPEAT;
}

static tess_status begin_resource(threemf_reader *reader, tess_threemf_kind kind, const char *partner,
                                  const char **attributes) {
    uint32_t id = 0;
    TESS_TRY(read_index(reader, attributes, "id", true, &id));
    TESS_TRY(tess_threemf_add_resource(&reader->resources, reader->part, id, kind, &reader->resource));
    tess_threemf_resource *resource = reader->resource;
    resource->unit = reader->unit;
    resource->sampling = (tess_map_desc){.wrap_u = wrap_of(text_of(attributes, "tilestyleu")),
                                         .wrap_v = wrap_of(text_of(attributes, "tilestylev")),
                                         .nearest = tess_text_is(text_of(attributes, "filter"), "nearest"),
                                         .scale = {1.0f, 1.0f}};
    TESS_TRY(read_index(reader, attributes, partner, false, &resource->partner));
    TESS_TRY(read_indices(reader, text_of(attributes, "pids"), MOST_LAYERS, &resource->members));
    TESS_TRY(read_indices(reader, text_of(attributes, "matindices"), MOST_LAYERS, &resource->members));
    TESS_TRY(read_index(reader, attributes, "pid", false, &reader->object_group));
    TESS_TRY(read_index(reader, attributes, "pindex", false, &reader->object_entry));
    return copy_text(reader, text_of(attributes, kind == TESS_THREEMF_TEXTURE ? "path" : "name"), &resource->name);
}

// Its colour is the mean of its base materials', by their shares.
static void mix_composite(const threemf_reader *reader, tess_text shares, float colour[4]) {
    const tess_threemf_resource *group = reader->resource;
    const tess_threemf_resource *bases = tess_threemf_find_resource(&reader->resources, reader->part, group->partner);
    const size_t count = bases != NULL && bases->kind == TESS_THREEMF_BASE_MATERIALS ? bases->properties.count : 0;
    read_colour(reader, tess_text_of_string(""), colour);
    double total = 0.0;
    double share = 0.0;
    for (size_t i = 0; i < group->members.count && tess_text_take_number(&shares, &share); i++) {
        if (group->members.items[i] < count && share > 0.0 && share <= FLT_MAX) {
            total += share;
            for (size_t channel = 0; channel < 4; channel++) {
                colour[channel] =
                    tess_mix(colour[channel], bases->properties.items[group->members.items[i]].values[channel],
                             (float)(share / total));
            }
        }
    }
}

static tess_status read_pair(const threemf_reader *reader, const char **attributes, const char *first,
                             const char *second, double pair[2]) {
    TESS_TRY(read_number(reader, attributes, first, false, &pair[0]));
    return read_number(reader, attributes, second, false, &pair[1]);
}

// Any element within a group is one of its entries.
static tess_status read_entry(threemf_reader *reader, const char **attributes) {
    tess_threemf_resource *group = reader->resource;
    tess_threemf_property entry = {0};
    double pair[2] = {0.0, group->kind == TESS_THREEMF_FINISHES ? 1.0 : 0.0};
    if (group->kind == TESS_THREEMF_LAYERS) {
        const size_t end = group->indices.count + group->members.count;
        TESS_TRY(read_indices(reader, text_of(attributes, "pindices"), group->members.count, &group->indices));
        while (group->indices.count < end) {
            TESS_TRY(TESS_APPEND(&reader->importer->scratch, group->indices, 0));
        }
        return TESS_OK;
    }
    if (group->kind == TESS_THREEMF_BASE_MATERIALS) {
        TESS_TRY(copy_text(reader, text_of(attributes, "name"), &entry.name));
        read_colour(reader, text_of(attributes, "displaycolor"), entry.values);
        entry.values[3] = entry.values[3] > 0.0f ? entry.values[3] : 1.0f; // Nobody prints what cannot be seen.
    } else if (group->kind == TESS_THREEMF_COLOURS && group->members.count > 0) {
        mix_composite(reader, text_of(attributes, "values"), entry.values);
    } else if (group->kind == TESS_THREEMF_COLOURS) {
        read_colour(reader, text_of(attributes, "color"), entry.values);
    } else if (group->kind == TESS_THREEMF_UVS) {
        TESS_TRY(read_pair(reader, attributes, "u", "v", pair));
        entry.values[0] = (float)pair[0];
        entry.values[1] = (float)pair[1];
    } else {
        TESS_TRY(read_pair(reader, attributes, "metallicness", "roughness", pair));
        entry.values[0] = tess_clamp((float)pair[0], 0.0f, 1.0f);
        entry.values[1] = tess_clamp((float)pair[1], 0.0f, 1.0f);
    }
    return TESS_APPEND(&reader->importer->scratch, group->properties, entry);
}

// Objects.

static tess_status read_vertex(threemf_reader *reader, const char **attributes) {
    static const char *const names[] = {"x", "y", "z"};
    double point[3] = {0.0, 0.0, 0.0};
    for (size_t axis = 0; axis < 3; axis++) {
        TESS_TRY(read_number(reader, attributes, names[axis], true, &point[axis]));
    }
    return tess_polygon_mesh_add_point(&reader->mesh, point);
}

// A triangle takes its object's group unless it names one, and its first corner's entry for corners that have none.
static tess_status read_properties(threemf_reader *reader, const char **attributes, uint32_t *material) {
    static const char *const names[] = {"p1", "p2", "p3"};
    uint32_t group = TESS_NO_INDEX;
    uint32_t entries[3];
    TESS_TRY(read_index(reader, attributes, "pid", false, &group));
    for (size_t corner = 0; corner < 3; corner++) {
        TESS_TRY(read_index(reader, attributes, names[corner], false, &entries[corner]));
    }
    if (entries[0] == TESS_NO_INDEX && (group == TESS_NO_INDEX || reader->object_group != TESS_NO_INDEX)) {
        group = reader->object_group;
        entries[0] = reader->object_entry;
    }
    group = group != TESS_NO_INDEX ? group : reader->object_group;
    if (group == TESS_NO_INDEX) {
        return TESS_OK;
    }
    entries[0] = entries[0] != TESS_NO_INDEX ? entries[0] : 0;
    entries[1] = entries[1] != TESS_NO_INDEX ? entries[1] : entries[0];
    entries[2] = entries[2] != TESS_NO_INDEX ? entries[2] : entries[0];
    return tess_threemf_apply_properties(&reader->resources,
                                         tess_threemf_find_resource(&reader->resources, reader->part, group), entries,
                                         &reader->mesh, material);
}

static tess_status read_triangle(threemf_reader *reader, const char **attributes) {
    static const char *const names[] = {"v1", "v2", "v3"};
    for (size_t corner = 0; corner < 3; corner++) {
        uint32_t point = 0;
        TESS_TRY(read_index(reader, attributes, names[corner], true, &point));
        TESS_TRY(tess_polygon_mesh_add_corner(&reader->mesh, point));
    }
    uint32_t material = 0;
    TESS_TRY(read_properties(reader, attributes, &material));
    reader->has_plain_triangles |= material == 0;
    return tess_polygon_mesh_end_face(&reader->mesh, reader->mesh.corners.count - 3, material);
}

static tess_status name_part(threemf_reader *reader, const char *path, uint32_t *part) {
    *part = tess_package_find(reader->resources.package, path);
    if (*part == TESS_NO_INDEX) {
        return TESS_MALFORMED(reader->importer, "the model '%.100s' is not in the package", path);
    }
    uint32_t number = 0;
    return tess_key_set_add(&reader->parts, &(uint64_t){*part}, &number);
}

// A transform is the columns of tess_affine, in order.
static tess_status read_reference(threemf_reader *reader, const char **attributes, tess_threemf_reference *reference) {
    *reference = (tess_threemf_reference){.part = reader->part, .transform = tess_affine_identity()};
    tess_text numbers = tess_text_trim(text_of(attributes, "transform"));
    for (size_t i = 0, count = numbers.at < numbers.end ? 12 : 0; i < count; i++) {
        if (!tess_text_take_number(&numbers, &reference->transform.columns[i / 3][i % 3])) {
            return TESS_MALFORMED(reader->importer, "a transform needs twelve numbers, but has %zu", i);
        }
    }
    const char *path = tess_xml_attribute(attributes, "path");
    TESS_TRY(path != NULL && path[0] != '\0' ? name_part(reader, path, &reference->part) : TESS_OK);
    return read_index(reader, attributes, "objectid", true, &reference->id);
}

static tess_status read_within_object(threemf_reader *reader, const char *element, const char **attributes) {
    if (strcmp(element, "vertex") == 0) {
        return read_vertex(reader, attributes);
    }
    if (strcmp(element, "triangle") == 0) {
        return read_triangle(reader, attributes);
    }
    reader->importer->has_lines |= strcmp(element, "beam") == 0;
    if (strcmp(element, "boolean") == 0) {
        tess_import_warn(reader->importer, "Boolean operations are left out; apply them before exporting");
    }
    if (strcmp(element, "component") != 0 && strcmp(element, "booleanshape") != 0) {
        return TESS_OK;
    }
    tess_threemf_reference component;
    TESS_TRY(read_reference(reader, attributes, &component));
    return TESS_APPEND(&reader->importer->scratch, reader->resource->components, component);
}

static tess_status end_object(threemf_reader *reader) {
    tess_threemf_resources *resources = &reader->resources;
    tess_threemf_resource *object = reader->resource;
    if (reader->has_plain_triangles) {
        TESS_TRY(tess_import_plain_material(reader->importer, false, &resources->materials.items[0]));
    }
    reader->has_plain_triangles = false;
    reader->mesh.materials = resources->materials.items;
    reader->mesh.material_count = (uint32_t)resources->materials.count;
    for (size_t kind = 0; kind < TESS_ATTRIBUTE_KINDS; kind++) {
        tess_key_set_release(&resources->values[kind]);
    }
    TESS_TRY(TESS_NEW(&reader->importer->scratch, object->raw, 1));
    TESS_TRY(tess_polygon_mesh_triangulate(&reader->mesh));
    TESS_TRY(tess_polygon_mesh_take(&reader->mesh, object->raw));
    object->raw->name = object->name;
    return TESS_OK;
}

// Models.

typedef struct resource_element {
    const char *name;
    tess_threemf_kind kind;
    const char *partner; // The attribute that names it.
} resource_element;

static const resource_element *find_resource_element(const char *name) {
    static const resource_element elements[] = {
        {"object", TESS_THREEMF_OBJECT, "pid"},
        {"basematerials", TESS_THREEMF_BASE_MATERIALS, "displaypropertiesid"},
        {"colorgroup", TESS_THREEMF_COLOURS, "displaypropertiesid"},
        {"compositematerials", TESS_THREEMF_COLOURS, "matid"},
        {"texture2d", TESS_THREEMF_TEXTURE, "id"},
        {"texture2dgroup", TESS_THREEMF_UVS, "texid"},
        {"multiproperties", TESS_THREEMF_LAYERS, "id"},
        {"pbmetallicdisplayproperties", TESS_THREEMF_FINISHES, "id"},
    };
    for (size_t i = 0; i < TESS_COUNT(elements); i++) {
        if (name[0] == elements[i].name[0] && strcmp(name, elements[i].name) == 0) {
            return &elements[i];
        }
    }
    return NULL;
}

static tess_status begin_element(void *user, const char *element, const char **attributes) {
    threemf_reader *reader = user;
    if (reader->resource != NULL) {
        return reader->resource->kind == TESS_THREEMF_OBJECT ? read_within_object(reader, element, attributes)
                                                             : read_entry(reader, attributes);
    }
    const resource_element *resource = find_resource_element(element);
    if (resource != NULL) {
        return begin_resource(reader, resource->kind, resource->partner, attributes);
    }
    // Only the root model's build counts.
    if (strcmp(element, "item") == 0 && reader->part == reader->parts.keys.items[0]) {
        tess_threemf_reference item;
        TESS_TRY(read_reference(reader, attributes, &item));
        return TESS_APPEND(&reader->importer->scratch, reader->items, item);
    }
    return strcmp(element, "model") == 0 ? begin_model(reader, attributes) : TESS_OK;
}

static tess_status end_element(void *user, const char *element) {
    threemf_reader *reader = user;
    const resource_element *resource = reader->resource != NULL ? find_resource_element(element) : NULL;
    if (resource != NULL && resource->kind == reader->resource->kind) {
        TESS_TRY(resource->kind == TESS_THREEMF_OBJECT ? end_object(reader) : TESS_OK);
        reader->resource = NULL;
    }
    return TESS_OK;
}

static tess_status read_relationship(void *user, const char *element, const char **attributes) {
    threemf_reader *reader = user;
    const tess_text type = text_of(attributes, "Type");
    if (strcmp(element, "Relationship") != 0) {
        return TESS_OK;
    }
    if (tess_text_ends_with(type, "/keystore")) {
        return TESS_UNSUPPORTED(reader->importer, "encrypted 3MF is not supported; export it without encryption");
    }
    const bool is_root = tess_text_ends_with(type, "/3dmodel") && reader->parts.count == 0;
    return is_root ? name_part(reader, text_of(attributes, "Target").at, &reader->part) : TESS_OK;
}

static tess_status read_models(threemf_reader *reader) {
    tess_package *package = reader->resources.package;
    const uint32_t relationships = tess_package_find(package, "/_rels/.rels");
    if (relationships != TESS_NO_INDEX) {
        TESS_TRY(tess_package_parse(package, relationships, &(tess_xml_handler){read_relationship, NULL, reader}));
    }
    TESS_TRY(reader->parts.count == 0 ? name_part(reader, "/3D/3dmodel.model", &reader->part) : TESS_OK);
    for (uint32_t i = 0; i < reader->parts.count; i++) {
        reader->part = (uint32_t)reader->parts.keys.items[i];
        reader->unit = 0.001;
        TESS_TRY(tess_package_parse(package, reader->part, &(tess_xml_handler){begin_element, end_element, reader}));
    }
    return TESS_OK;
}

// The build.

// `unit` is that of the model that has the reference.
static tess_status add_node(tess_importer *importer, const tess_threemf_resource *object, const tess_affine *transform,
                            double unit, uint32_t parent) {
    TESS_TRY(tess_import_unfold(importer, TESS_UNFOLDED_GEOMETRY, 4 * sizeof(tess_raw_node) + strlen(object->name)));
    tess_raw_node node = {.node = tess_fixed_node(NULL, parent, tess_mat4_identity()), .frame = *transform};
    for (size_t i = 0; i < 9; i++) {
        node.frame.columns[i / 3][i % 3] *= object->unit / unit;
    }
    node.world =
        parent != TESS_NO_INDEX ? tess_affine_multiply(&importer->nodes.items[parent].world, &node.frame) : node.frame;
    // Slicers name an object, and not the one mesh that it has for a component.
    node.node.name = parent != TESS_NO_INDEX ? importer->nodes.items[parent].node.name : "";
    TESS_TRY(object->name[0] != '\0' ? tess_import_name(importer, object->name, &node.node.name) : TESS_OK);
    return TESS_APPEND(&importer->scratch, importer->nodes, node);
}

static tess_status place(threemf_reader *reader, const tess_threemf_reference *reference, double unit, uint32_t parent,
                         uint32_t depth) {
    tess_importer *importer = reader->importer;
    tess_threemf_resource *object = tess_threemf_find_resource(&reader->resources, reference->part, reference->id);
    if (object == NULL || object->kind != TESS_THREEMF_OBJECT) {
        return TESS_MALFORMED(importer, "it places the object %u, which is not there", reference->id);
    }
    if (object->is_being_placed || depth == MOST_NESTED_COMPONENTS) {
        return TESS_MALFORMED(importer, "the object %u is a component of itself, or nested over %u deep", reference->id,
                              MOST_NESTED_COMPONENTS);
    }
    const uint32_t node = (uint32_t)importer->nodes.count;
    TESS_TRY(add_node(importer, object, &reference->transform, unit, parent));
    if (object->raw != NULL) {
        TESS_TRY(tess_raw_mesh_add(importer, object->raw, &object->mesh));
        object->raw = NULL;
    }
    const tess_placed_mesh instance = {
        .mesh = object->mesh, .material = TESS_NO_INDEX, .owner = node, .transform = importer->nodes.items[node].world};
    TESS_TRY(tess_import_add_instance(importer, instance));
    object->is_being_placed = true;
    for (size_t i = 0; i < object->components.count; i++) {
        TESS_TRY(place(reader, &object->components.items[i], object->unit, node, depth + 1));
    }
    object->is_being_placed = false;
    return TESS_OK;
}

tess_status tess_threemf_read(tess_importer *importer, tess_bytes bytes) {
    threemf_reader reader = {.importer = importer,
                             .resources.importer = importer,
                             .parts = {.arena = &importer->scratch, .key_size = sizeof(uint64_t)},
                             .mesh.importer = importer};
    importer->up = TESS_UP_Z;
    TESS_TRY(tess_package_open(importer, bytes, &reader.resources.package));
    TESS_TRY(tess_threemf_begin_resources(&reader.resources));
    TESS_TRY(read_models(&reader));
    tess_arena_free(&importer->scratch, bytes.data);
    for (size_t i = 0; i < reader.items.count; i++) {
        TESS_TRY(place(&reader, &reader.items.items[i], reader.root_unit, TESS_NO_INDEX, 0));
    }
    return tess_image_drop_unused(importer);
}
