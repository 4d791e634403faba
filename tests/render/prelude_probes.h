// Passes that between them call the prelude's functions. The tests check their answers, and Dawn compiles them.
#ifndef TESTS_RENDER_PRELUDE_PROBES_H
#define TESTS_RENDER_PRELUDE_PROBES_H

// Each thread writes its answers to a run of `out`, with `put`.
#define PROBE_ANSWERS 16
#define PROBE(body)                                                                                                 \
    "#include <tessera.wgsl>\n"                                                                                     \
    "#resource var<storage, read_write> out: array<array<vec4f, 16>>;\n"                                            \
    "var<private> place: vec2u;\n"                                                                                  \
    "fn put(a: vec3f, b: f32) { out[place.x][place.y] = vec4f(a, b); place.y++; }\n"                                \
    "@compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) size: " \
    "vec3u) {\n"                                                                                                    \
    "place.x = id.y * size.x + id.x;\n" body "\n}\n"

static const char camera_copy_probe[] = "#include <tessera.wgsl>\n#resource var<storage, read_write> out: TessCamera;\n"
                                        "@compute @workgroup_size(1) fn main() { out = tess_camera; }";

static const char camera_probe[] = PROBE(
    "let p = round(tess_camera.eye + tess_camera.forward * 4.0) + vec3f(0.5, -0.25, 0.75);\n"
    "put(p, tess_depth_of(p));\n"
    "put(tess_project(p).xyz, tess_project(p).w);\n"
    "put(vec3f(tess_screen_uv(p), tess_linear_depth(0.25)), tess_pixel_size(p));\n"
    "put(tess_position_at(vec2f(3.0, 7.0), tess_depth_of(p)), 0.0);\n"
    "let ray: TessRay = tess_ray(tess_screen_uv(p) * tess_camera.size);\n"
    "put(ray.origin + ray.direction * distance(ray.origin, p), dot(ray.direction, tess_to_eye(p)));\n"
    "put(vec3f(tess_pixel_to_clip(tess_camera.size * 0.25), f32(tess_is_in_picture(vec2u(tess_camera.size) - 1u))),\n"
    "    f32(tess_is_in_picture(vec2u(tess_camera.size))));");

static const char values_probe[] =
    PROBE("let p = vec3f(10.0, 20.0, 40.0);\n"
          "put(tess_to_scene(p), TESS_PI);\n"
          "put(tess_from_scene(p), f32(tess_hash(1u) != tess_hash(2u)));\n"
          "put(tess_direction_to_scene(p), 0.0);\n"
          "put(tess_direction_from_scene(p), 0.0);\n"
          "put(tess_unpack_colour(0x80ff4010u).rgb, tess_unpack_colour(0x80ff4010u).a);\n"
          "let packed = tess_pack_colour(vec4f(0.2, -1.0, 2.0, 0.61));\n"
          "put(vec3f(f32(packed & 0xffffu), f32(packed >> 16u), 0.0), 0.0);\n"
          "put(vec3f(tess_srgb_to_linear(vec3f(0.3)).x, tess_linear_to_srgb(vec3f(0.3)).x, 0.0), 0.0);\n"
          "let q = vec3f(0.3, 1.6, 2.4);\n"
          "let step = vec3f(0.01, 0.0, 0.0);\n"
          "put(tess_value_noise(q).xyz, (tess_value_noise(q + step).w - tess_value_noise(q - step).w) / 0.02);\n"
          "let maps = array(TESS_MAP_BASE_COLOUR, TESS_MAP_METAL_ROUGHNESS, TESS_MAP_NORMAL, TESS_MAP_OCCLUSION, "
          "TESS_MAP_EMISSION);\n"
          "for (var map = 0; map < 5; map++) {\n"
          "    put(tess_sample_map(tess_material(0u), maps[map], vec2f(0.5), vec2f(), vec2f()).rgb, f32(maps[map]));\n"
          "}");

static const char picture_probe[] = PROBE(
    "let depth = tess_scene_depth(id.xy);\n"
    "let fixed = tess_static_depth(id.xy);\n"
    "put(tess_scene_position(id.xy), select(0.0, tess_linear_depth(depth), depth > 0.0));\n"
    "put(tess_scene_normal(id.xy), f32(tess_scene_id(id.xy)));\n"
    "put(vec3f(tess_scene_motion(id.xy), 0.0), select(0.0, tess_linear_depth(fixed), fixed > 0.0));\n"
    "put(tess_scene_colour(id.xy).rgb, tess_sample_scene_colour((vec2f(id.xy) + 0.5) * tess_camera.inverse_size).r);");

static const char world_probe[] =
    PROBE("let triangle: TessTriangle = tess_world_triangle(id.x);\n"
          "put(triangle.corners[0], f32(tess_world_triangle_count()));\n"
          "put(triangle.corners[1], f32(triangle.instance));\n"
          "put(triangle.corners[2], f32(tess_instance_count()));\n"
          "let instance: TessInstance = tess_instance(id.x);\n"
          "put((instance.transform * vec4f(instance.box_centre, 1.0)).xyz, f32(instance.is_shown));\n"
          "put(instance.box_half_size, f32(instance.is_dynamic));");

static const char mesh_probe[] =
    PROBE("let vertex: TessVertex = tess_mesh_vertex(tess_mesh_triangle(1u).z);\n"
          "put(vertex.position, f32(tess_mesh_vertex_count()));\n"
          "put(vertex.normal, f32(tess_mesh_triangle_count()));\n"
          "put(vec3f(vertex.uv, f32(tess_vertex_number(1u))), f32(tess_instance_number(1u)));\n"
          "put(vertex.colour.rgb, vertex.colour.a);");

static const char light_probe[] =
    PROBE("let p = tess_scene_position(id.xy);\n"
          "let normal = vec3f(0.0, 0.0, 1.0);\n"
          "let surface: TessSurface = tess_plastic(vec3f(0.5, 0.4, 0.3), normal);\n"
          "let fog: TessVeil = tess_fog(p);\n"
          "put(tess_shade(surface, p) * fog.through + fog.glow, tess_sun_visibility(p, normal));\n"
          "put(tess_scene_colour(id.xy).rgb, tess_veil(id.xy, p).through.x - fog.through.x);\n"
          "put(tess_ambient(normal), tess_reflection(normal, 0.5).x);\n"
          "let environment: TessEnvironment = tess_environment();\n"
          "put(environment.sun_direction, environment.exposure);\n"
          "put(environment.sun_irradiance, environment.night);\n"
          "let light: TessLight = tess_light(0u);\n"
          "put(light.position, light.range);\n"
          "put(light.intensity, f32(tess_light_count()));\n"
          "put(light.direction, 0.0);");

// Only for passes that write depth.
static const char storing_probe[] = PROBE(
    "let point = TessPoint();\n"
    "put(vec3f(f32(tess_store_depth(id.xy, 0.5)), f32(tess_store_depth(id.xy, 0.25)), tess_scene_depth(id.xy)), 0.0);\n"
    "tess_store_colour(id.xy, point.colour);");

static const char *const prelude_probes[] = {camera_copy_probe, camera_probe, values_probe, picture_probe,
                                             world_probe,       mesh_probe,   light_probe,  storing_probe};

#endif
