#include "meshes.h"

#include <stdlib.h>

static void *resize(void *items, size_t count, size_t size) {
    void *resized = realloc(items, count * size);
    if (resized == NULL) {
        abort();
    }
    return resized;
}

static void make_room(soup *mesh) {
    mesh->capacity = mesh->capacity * 2 + 64;
    mesh->positions = resize(mesh->positions, mesh->capacity, 3 * sizeof(tess_vec3));
    mesh->normals = resize(mesh->normals, mesh->capacity, 3 * sizeof(tess_vec3));
    mesh->colours = resize(mesh->colours, mesh->capacity, 3 * sizeof(tess_vec4));
    mesh->uvs[0] = resize(mesh->uvs[0], mesh->capacity, 3 * sizeof(tess_vec2));
    mesh->uvs[1] = resize(mesh->uvs[1], mesh->capacity, 3 * sizeof(tess_vec2));
    mesh->tangents = resize(mesh->tangents, mesh->capacity, 3 * sizeof(tess_vec4));
    mesh->influences = resize(mesh->influences, mesh->capacity, 3 * sizeof(tess_influence));
    mesh->slots = resize(mesh->slots, mesh->capacity, sizeof(uint16_t));
}

void soup_add(soup *mesh, const corner corners[3], uint32_t slot) {
    if (mesh->count == mesh->capacity) {
        make_room(mesh);
    }
    for (size_t index = 0; index < 3; index++) {
        const size_t place = (size_t)mesh->count * 3 + index;
        mesh->positions[place] = corners[index].position;
        mesh->normals[place] = corners[index].normal;
        mesh->colours[place] = corners[index].colour;
        mesh->uvs[0][place] = corners[index].uvs[0];
        mesh->uvs[1][place] = corners[index].uvs[1];
        mesh->tangents[place] = corners[index].tangent;
        mesh->influences[place] = corners[index].influence;
    }
    mesh->slots[mesh->count++] = (uint16_t)slot;
}

void soup_add_triangle(soup *mesh, tess_vec3 a, tess_vec3 b, tess_vec3 c) {
    soup_add(mesh, (corner[]){{.position = a}, {.position = b}, {.position = c}}, 0);
}

void soup_add_shape(soup *mesh, tess_shape shape, tess_mat4 transform) {
    const tess_geometry *geometry = &shape.geometry;
    const tess_vec3 origin = tess_mat4_column(&transform, 3);
    for (size_t triangle = 0; triangle < geometry->triangle_count; triangle++) {
        corner corners[3];
        for (size_t index = 0; index < 3; index++) {
            const size_t vertex = geometry->indices[triangle * 3 + index];
            const tess_vec3 tip = tess_mat4_transform_point(transform, tess_vec3_load(geometry->normals + vertex * 3));
            corners[index] = (corner){
                .position = tess_mat4_transform_point(transform, tess_vec3_load(geometry->positions + vertex * 3)),
                .normal = tess_vec3_normalise(tess_vec3_subtract(tip, origin)),
                .uvs = {{geometry->uvs[0][vertex * 2], geometry->uvs[0][vertex * 2 + 1]}}};
        }
        soup_add(mesh, corners, 0);
    }
    tess_shape_release(&shape);
}

tess_geometry soup_geometry(const soup *mesh, uint32_t attributes) {
    return (tess_geometry){.vertex_count = mesh->count * 3,
                           .triangle_count = mesh->count,
                           .positions = (const float *)mesh->positions,
                           .normals = (attributes & TESS_HAS_NORMAL) ? (const float *)mesh->normals : NULL,
                           .tangents = (attributes & TESS_HAS_TANGENT) ? (const float *)mesh->tangents : NULL,
                           .colours = (attributes & TESS_HAS_COLOUR) ? (const float *)mesh->colours : NULL,
                           .uvs = {(attributes & TESS_HAS_UV0) ? (const float *)mesh->uvs[0] : NULL,
                                   (attributes & TESS_HAS_UV1) ? (const float *)mesh->uvs[1] : NULL},
                           .material_slots = mesh->slots};
}

void soup_pose(soup *mesh, const tess_bone *pose) {
    for (size_t index = 0; index < (size_t)mesh->count * 3; index++) {
        const tess_bone blend = tess_influence_blend(mesh->influences[index], pose);
        mesh->positions[index] = tess_bone_point(&blend, mesh->positions[index]);
    }
}

tess_vec3 soup_cross(const soup *mesh, size_t triangle) {
    const tess_vec3 *points = mesh->positions + triangle * 3;
    return tess_vec3_cross(tess_vec3_subtract(points[1], points[0]), tess_vec3_subtract(points[2], points[0]));
}

double soup_area(const soup *mesh) {
    double area = 0.0;
    for (size_t triangle = 0; triangle < mesh->count; triangle++) {
        area += 0.5 * tess_vec3_length(soup_cross(mesh, triangle));
    }
    return area;
}

void soup_release(soup *mesh) {
    free(mesh->positions);
    free(mesh->normals);
    free(mesh->colours);
    free(mesh->uvs[0]);
    free(mesh->uvs[1]);
    free(mesh->tangents);
    free(mesh->influences);
    free(mesh->slots);
    *mesh = (soup){0};
}

tess_shape make_box(tess_vec3 size, uint32_t segments) {
    tess_shape shape;
    assert_int_equal(tess_shape_box(&(tess_box_desc){.size = size, .segments = segments}, &shape, NULL), TESS_OK);
    return shape;
}

tess_shape make_sphere(uint32_t segments) {
    tess_shape shape;
    assert_int_equal(tess_shape_sphere(&(tess_sphere_desc){.segments = segments}, &shape, NULL), TESS_OK);
    return shape;
}

tess_shape make_rock(uint32_t segments, uint32_t seed) {
    tess_shape shape;
    const tess_blob_desc desc = {.segments = segments, .seed = seed, .facets = 8};
    assert_int_equal(tess_shape_blob(&desc, &shape, NULL), TESS_OK);
    return shape;
}

tess_shape make_flat_field(uint32_t segments) {
    tess_shape shape;
    const tess_height_field_desc desc = {.columns = segments + 1, .rows = segments + 1};
    assert_int_equal(tess_shape_height_field(&desc, &shape, NULL), TESS_OK);
    return shape;
}

tess_vec3 random_point(uint32_t *state) {
    float values[3];
    for (size_t axis = 0; axis < 3; axis++) {
        values[axis] = 2.0f * tess_random(state) - 1.0f;
    }
    return tess_vec3_load(values);
}

tess_mat4 random_placement(uint32_t *state, float spread) {
    const tess_vec3 axis = random_point(state);
    const tess_mat4 turn = tess_mat4_rotation(axis, 2.0f * TESS_PI * tess_random(state));
    return tess_mat4_multiply(tess_mat4_translation(tess_vec3_scale(random_point(state), spread)), turn);
}
