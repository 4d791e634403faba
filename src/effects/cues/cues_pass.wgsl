// Lays the cues on those pixels that show terrain or water. They take the pixel's own position, so they follow whatever
// level of detail was drawn.
#include <ground_shared.wgsl>
#include <tessera.wgsl>

#resource var<uniform> cue_grid: CueGrid;
#resource var<storage, read> cue_shapes: array<CueShape>;
#resource var<storage, read> cue_words: array<u32>;

fn takes_cues(id: u32) -> bool {
    var first = cue_grid.first_id;
    var count = cue_grid.id_count;
    while count > 1u {
        let half = count / 2u;
        first += select(0u, half, cue_words[first + half] <= id);
        count -= half;
    }
    return cue_words[first] == id;
}

// A smooth normal may graze where its triangle does not, so a step goes no farther than the farther neighbour lies.
fn cue_step(stride: vec2f, pixel: vec2u, axis: vec2u, place: vec2f) -> vec2f {
    var farthest = 0.0;
    for (var side = 0u; side < 2u; side++) {
        let neighbour = pixel + 2u * side * axis - axis;
        if !tess_is_in_picture(neighbour) || tess_scene_depth(neighbour) <= 0.0 {
            return stride;
        }
        farthest = max(farthest, distance(tess_scene_position(neighbour).xz, place));
    }
    return stride * min(farthest / max(length(stride), 1e-20), 1.0);
}

// How far a step of one pixel to the right, and one up, moves over the surface, as seen from above.
fn cue_footprint(pixel: vec2u, position: vec3f, normal: vec3f) -> mat2x2f {
    let to_eye = tess_to_eye(position);
    let slide = to_eye / max(dot(to_eye, normal), 0.02);
    let right = tess_camera.right - slide * dot(tess_camera.right, normal);
    let up = tess_camera.up - slide * dot(tess_camera.up, normal);
    let steps = mat2x2f(right.xz, up.xz) * tess_pixel_size(position);
    return mat2x2f(
        cue_step(steps[0], pixel, vec2u(1u, 0u), position.xz),
        cue_step(steps[1], pixel, vec2u(0u, 1u), position.xz)
    );
}

// From where to where the shape runs along its axis: all the way, or over the nearest dash. That may be empty.
fn cue_extent(shape: CueShape, along: f32) -> vec2f {
    if shape.period == 0.0 {
        return vec2f(-shape.half_size.x, shape.half_size.x);
    }
    let first_dash = shape.half_dash + shape.speed * tess_camera.time - shape.travelled;
    let nearest = clamp(along, -shape.half_size.x, shape.half_size.x);
    let dash = first_dash + round((nearest - first_dash) / shape.period) * shape.period;
    return vec2f(max(dash - shape.half_dash, -shape.half_size.x), min(dash + shape.half_dash, shape.half_size.x));
}

fn cue_coverage(shape: CueShape, place: vec2f, footprint: mat2x2f) -> f32 {
    let axes = mat2x2f(shape.axis, vec2f(-shape.axis.y, shape.axis.x));
    var local = (place - shape.centre) * axes;
    let extent = cue_extent(shape, local.x);
    if extent.x > extent.y {
        return 0.0;
    }
    local.x -= 0.5 * (extent.x + extent.y);
    let beyond = abs(local) - vec2f(0.5 * (extent.y - extent.x), shape.half_size.y);
    var away = max(beyond.x, beyond.y);
    var outwards = select(vec2f(0.0, 1.0), vec2f(1.0, 0.0), beyond.x > beyond.y);
    if all(beyond > vec2f(1e-15)) {
        away = length(beyond);
        outwards = beyond * sign(local) / away;
    }
    if shape.is_soft != 0u {
        return 1.0 - smoothstep(0.2, 1.0, away / shape.outer);
    }
    // The share of a pixel's width that lies within the band. A thin line gets fainter, and does not break up.
    let blur = max(length((axes * outwards) * footprint), 1e-12);
    let radius = min(0.5 * blur, shape.margin);
    return saturate((min(shape.outer - away, radius) - max(shape.inner - away, -radius)) / blur);
}

// What a white matte surface would show.
fn cue_light(position: vec3f, normal: vec3f) -> vec3f {
    let light = tess_environment();
    let sun = saturate(dot(normal, light.sun_direction)) * tess_sun_visibility(position, normal) / TESS_PI;
    return tess_ambient(normal) + light.sun_irradiance * light.exposure * sun;
}

// Multiplied by their coverage.
struct CuePaint {
    unlit: vec3f,
    lit: vec3f,
    opacity: f32,
}

fn paint_cues(first: u32, end: u32, place: vec2f, footprint: mat2x2f) -> CuePaint {
    var paint: CuePaint;
    var coverage = 0.0;
    for (var entry = first; entry < end; entry++) {
        let shape = cue_shapes[cue_words[entry]];
        // The stretches of a path follow each other, and are laid down as one.
        coverage = max(coverage, cue_coverage(shape, place, footprint));
        if entry + 1u < end && cue_shapes[cue_words[min(entry + 1u, end - 1u)]].cue == shape.cue {
            continue;
        }
        let opacity = coverage * shape.colour.a;
        paint.unlit = mix(paint.unlit, shape.colour.rgb * f32(1u - shape.is_lit), opacity);
        paint.lit = mix(paint.lit, shape.colour.rgb * f32(shape.is_lit), opacity);
        paint.opacity = mix(paint.opacity, 1.0, opacity);
        coverage = 0.0;
    }
    return paint;
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let pixel = id.xy;
    if !tess_is_in_picture(pixel) || tess_scene_depth(pixel) <= 0.0 {
        return;
    }
    let position = tess_scene_position(pixel);
    let cell = (position.xz - cue_grid.low) / cue_grid.cell_side;
    if !all((cell >= vec2f(0.0)) & (cell < vec2f(cue_grid.size))) {
        return;
    }
    let list = u32(cell.y) * cue_grid.size.x + u32(cell.x);
    if cue_words[list] == cue_words[list + 1u] {
        return;
    }
    if !takes_cues(tess_scene_id(pixel)) {
        return;
    }
    let normal = tess_scene_normal(pixel);
    let footprint = cue_footprint(pixel, position, normal);
    let paint = paint_cues(cue_words[list], cue_words[list + 1u], position.xz, footprint);
    if paint.opacity <= 0.0 {
        return;
    }
    var colour = paint.unlit;
    if any(paint.lit > vec3f(0.0)) {
        colour += paint.lit * cue_light(position, normal);
    }
    let fog = tess_fog(position);
    let veiled = vec4f(colour * fog.through + fog.glow * paint.opacity, paint.opacity);
    tess_store_colour(pixel, veiled + tess_scene_colour(pixel) * (1.0 - paint.opacity));
}
