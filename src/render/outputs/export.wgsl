// Writes one of the frame's images as the host wants it: view after view, with no padding between rows. The define
// names the output. Those that a batch alone has are taken from a frame without layers.
#include <nearest_surface.wgsl>
#include <shown_surface.wgsl>
#include <surface.wgsl>
#include <tone_curves.wgsl>

#optional var<storage, read> instance_labels: array<vec4u>;
#resource var colour: texture_2d<f32>;
#resource var radiance: texture_2d<f32>;
#resource var<storage, read_write> exported: array<u32>;

fn scene_pixel(pixel: vec2u) -> vec2u {
    return (2u * pixel + 1u) * views.size / (2u * views.output_size);
}

fn colour_at(number: u32) -> u32 {
    let size = views.output_size;
    let pixel = vec2u(number % size.x, min(number / size.x, size.y - 1u));
    return pack4x8unorm(textureLoad(colour, grid_texel(pixel, size), 0));
}

fn store_floats(first: u32, values: vec3f) {
    exported[first] = bitcast<u32>(values.x);
    exported[first + 1u] = bitcast<u32>(values.y);
    exported[first + 2u] = bitcast<u32>(values.z);
}

// The id and the class.
fn label_of(id: u32) -> vec2u {
    let shown = shown_id(id);
    if id == 0u || is_foreign(id) || shown > arrayLength(&instance_labels) {
        return vec2u(shown, 0u);
    }
    let label = instance_labels[shown - 1u];
    return vec2u(select(shown, label.x, label.x != 0u), label.y);
}

fn surface_at(id: u32, pixel: vec2u) -> Surface {
    var surface: Surface;
    if is_foreign(id) {
        surface.normal = shown_normal(id, pixel);
    } else if id != 0u {
        surface = evaluate_surface(id_material(id), find_hit(id, vec2f(pixel) + 0.5));
    }
    return surface;
}

fn flow_at(id: u32, pixel: vec2u) -> vec2f {
    if id == 0u || (camera.flags & CAMERA_IS_CUT) != 0u {
        return vec2f(0.0);
    }
    let centre = vec2f(pixel) + 0.5;
    let point = vec4f(point_at(centre, depth[pixel_index(pixel)]), 1.0);
    return camera_motion_of(centre, point) * vec2f(views.size) + own_motion(id, pixel);
}

fn straight_alpha(scene: vec4f) -> vec4f {
    let alpha = saturate(scene.a);
    if frame.background == BACKGROUND_COLOUR {
        return vec4f(scene.rgb + frame.background_colour * (1.0 - alpha), 1.0);
    }
    return vec4f(scene.rgb / max(alpha, 1e-4), alpha);
}

// With SUMMED it runs after each sample, and keeps their sum in the image itself. Anti-aliasing's own average would not
// do, since it weighs bright samples less.
fn export_linear(first: u32, pixel: vec2u) {
#if HISTORY
    var value = straight_alpha(expand_highlights(textureLoad(radiance, pixel, 0)));
#else
    var value = textureLoad(radiance, picture_texel(scene_pixel(pixel)), 0);
#if SUMMED
    if frame.sample_number > 0u {
        value += bitcast<vec4f>(vec4u(exported[first], exported[first + 1u], exported[first + 2u], exported[first + 3u]));
    }
    if frame.sample_number + 1u == frame.sample_count {
        value = straight_alpha(value / f32(frame.sample_count));
    }
#else
    value = straight_alpha(value);
#endif
#endif
    store_floats(first, value.rgb);
    exported[first + 3u] = bitcast<u32>(value.a);
}

// A thread for each pixel, or for RGB for each word.
@compute @workgroup_size(EXPORT_WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) workgroups: vec3u) {
    let number = thread.y * workgroups.x * EXPORT_WORKGROUP + thread.x;
    let size = views.output_size;
#if RGB
    let count = (3u * size.x * size.y + 3u) / 4u;
#else
    let count = size.x * size.y;
#endif
    if number >= count {
        return;
    }
    select_view(thread.z);
    let place = view_number * count + number;
    let pixel = vec2u(number % size.x, number / size.x);
    let index = pixel_index(scene_pixel(pixel));
#if COLOUR
    exported[place] = colour_at(number);
#endif
#if RGB
    let first = number + number / 3u;
    let skipped = 8u * (number % 3u);
    exported[place] = ((colour_at(first) & 0xffffffu) >> skipped) | (colour_at(first + 1u) << (24u - skipped));
#endif
#if LINEAR
    export_linear(4u * place, pixel);
#endif
#if DEPTH
    let value = nearest_depth(scene_pixel(pixel));
    exported[place] = select(bitcast<u32>(depth_to_distance(value)), 0u, value == 0.0);
#endif
#if IDS
    exported[place] = label_of(nearest_id(scene_pixel(pixel))).x;
#endif
#if CLASSES
    exported[place] = label_of(ids[index]).y;
#endif
#if NORMALS
    store_floats(3u * place, surface_at(ids[index], pixel).normal);
#endif
#if ALBEDO
    store_floats(3u * place, surface_at(ids[index], pixel).base_colour);
#endif
#if FLOW
    let flow = bitcast<vec2u>(flow_at(ids[index], pixel));
    exported[2u * place] = flow.x;
    exported[2u * place + 1u] = flow.y;
#endif
}
