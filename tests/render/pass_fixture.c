#include "render/pass_fixture.h"

tess_pass_desc square_pass(const char *source, tess_phase phase, tess_depth_access depth) {
    return (tess_pass_desc){.name = "square",
                            .source = source,
                            .kind = TESS_PASS_RENDER,
                            .phase = phase,
                            .depth = depth,
                            .topology = TESS_TOPOLOGY_TRIANGLE_STRIP,
                            .work = {.vertex_count = 4}};
}

tess_pass_desc pixel_pass(const char *source, tess_phase phase, tess_depth_access depth) {
    return (tess_pass_desc){
        .name = "pixels", .source = source, .phase = phase, .depth = depth, .work = {.per_pixel = true}};
}

tess_pass add_pass(stage *set, tess_pass_desc desc) {
    tess_pass pass;
    assert_ok(tess_scene_add_pass(set->scene, &desc, &pass, &test_error));
    return pass;
}

void assert_refused(stage *set, tess_pass_desc desc, tess_status status, const char *words) {
    assert_fails(tess_scene_add_pass(set->scene, &desc, NULL, &test_error), status, words);
}

uint32_t count_passes(const picture *image, const char *name) {
    uint32_t count = 0;
    for (uint32_t pass = 0; pass < image->stats.pass_count; pass++) {
        count += strcmp(image->stats.passes[pass].name, name) == 0;
    }
    return count;
}

void remove_pass(stage *set, tess_pass pass) {
    assert_ok(tess_scene_remove_pass(set->scene, pass, &test_error));
}

tess_storage add_storage(stage *set, const void *content, size_t bytes) {
    tess_storage storage;
    assert_ok(tess_scene_add_storage(set->scene, content, bytes, &storage, &test_error));
    return storage;
}

tess_geometry square_geometry(void) {
    static const float positions[] = {-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0};
    static const float uvs[] = {0, 1, 1, 1, 1, 0, 0, 0};
    static const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    return (tess_geometry){
        .vertex_count = 4, .triangle_count = 2, .positions = positions, .uvs = {uvs}, .indices = indices};
}

tess_forward_mesh add_forward_mesh(stage *set, tess_geometry geometry) {
    tess_forward_mesh mesh;
    assert_ok(
        tess_scene_add_forward_mesh(set->scene, &(tess_forward_mesh_desc){.geometry = geometry}, &mesh, &test_error));
    return mesh;
}

tess_draw add_draw(stage *set, tess_draw_desc desc) {
    tess_draw draw;
    assert_ok(tess_scene_add_draw(set->scene, &desc, &draw, &test_error));
    return draw;
}

void add_square_of(stage *set, bool forward, tess_mat4 transform, tess_material_desc material) {
    if (forward) {
        const tess_forward_mesh mesh = add_forward_mesh(set, square_geometry());
        add_draw(set,
                 (tess_draw_desc){
                     .mesh = mesh, .transforms = &transform, .count = 1, .material = add_material(set, &material)});
    } else {
        add_instance_of(set, add_square(set), transform, &material);
    }
}

tess_material_desc film(float red, float green, float blue) {
    tess_material_desc material = unlit(red, green, blue);
    material.alpha_mode = TESS_ALPHA_BLEND;
    material.opacity = 0.5f;
    return material;
}
