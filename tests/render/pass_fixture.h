// What the tests of passes, the prelude and the forward pipeline share.
#ifndef TESTS_RENDER_PASS_FIXTURE_H
#define TESTS_RENDER_PASS_FIXTURE_H

#include "render/flat_light.h"

#define PRELUDE "#include <tessera.wgsl>\n"
#define PER_PIXEL(body) \
    PRELUDE "@compute @workgroup_size(8, 8)\nfn main(@builtin(global_invocation_id) id: vec3u) {\n" body "\n}\n"

// A square from -1 to 1 at this z, in this colour.
#define SQUARE(z, colour)                                                                                    \
    PRELUDE "@vertex fn vertex_main(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {\n"      \
            "    return tess_project(vec3f(vec2f(vec2u(index & 1u, index >> 1u)) * 2.0 - 1.0, " z "));\n}\n" \
            "@fragment fn fragment_main() -> @location(0) vec4f { return " colour "; }\n"

tess_pass_desc square_pass(const char *source, tess_phase phase, tess_depth_access depth);
tess_pass_desc pixel_pass(const char *source, tess_phase phase, tess_depth_access depth);
tess_pass add_pass(stage *set, tess_pass_desc desc);
void remove_pass(stage *set, tess_pass pass);
void assert_refused(stage *set, tess_pass_desc desc, tess_status status, const char *words);
uint32_t count_passes(const picture *image, const char *name);
tess_storage add_storage(stage *set, const void *content, size_t bytes);

// The same as add_square's.
tess_geometry square_geometry(void);

tess_forward_mesh add_forward_mesh(stage *set, tess_geometry geometry);
tess_draw add_draw(stage *set, tess_draw_desc desc);

// Through either pipeline.
void add_square_of(stage *set, bool forward, tess_mat4 transform, tess_material_desc material);

// Unlit, and half transparent.
tess_material_desc film(float red, float green, float blue);

#endif
