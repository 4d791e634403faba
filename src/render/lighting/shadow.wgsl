// How much of the sun a point sees: cascaded shadow maps (CSM), read with percentage-closer filtering (PCF; Reeves,
// Salesin and Cook, "Rendering Antialiased Shadows with Depth Maps", 1987).
#include <camera.wgsl>
#include <frame.wgsl>

// Cascade after cascade, the map of each view, in the same convention as any orthographic view's depth.
#resource var<storage, read> shadow_maps: array<f32>;

// The outer part of a map, over which it gives way to the next.
const CASCADE_OVERLAP = 0.08;

fn cascade_record(cascade: u32) -> CascadeRecord {
#if BATCH
    return load_cascade_record(CASCADES_ROW + cascade * CASCADE_RECORD_ROWS);
#else
    return frame.cascades[cascade];
#endif
}

// How much of a run of four texels, from number `first` of the filter on, lies under it.
fn tap_weights(first: u32, fraction: f32) -> vec4f {
    let taps = f32(first) + vec4f(0.0, 1.0, 2.0, 3.0);
    return saturate(min(taps + 1.0 - fraction, f32(frame.shadows.taps) - taps + fraction));
}

fn lit_in_row(row: u32, columns: vec4u, own_depth: f32, weights: vec4f) -> f32 {
    let at = row + columns;
    let blockers = vec4f(shadow_maps[at.x], shadow_maps[at.y], shadow_maps[at.z], shadow_maps[at.w]);
    return dot(select(vec4f(0.0), weights, vec4f(own_depth) >= blockers), vec4f(1.0));
}

// PCF with a box filter `taps` texels wide, which slides smoothly over the texels. It reads squares of 4 by 4 at once,
// and the usual width takes one.
fn filter_pcf(cascade: u32, clip: vec3f) -> f32 {
    let size = frame.shadows.map_size;
    let taps = frame.shadows.taps;
    let start = (clip.xy * vec2f(0.5, -0.5) + 0.5) * f32(size) - 0.5 * f32(taps);
    let first = vec2i(floor(start));
    let fraction = fract(start);
    let last = vec4i(i32(size) - 1);
    let map = cascade * frame.view_capacity + view_number;
    var lit = 0.0;
    for (var y = 0u; y <= taps; y += 4u) {
        let rows = (map * size + vec4u(clamp(first.y + i32(y) + vec4i(0, 1, 2, 3), vec4i(0), last))) * size;
        for (var x = 0u; x <= taps; x += 4u) {
            let columns = vec4u(clamp(first.x + i32(x) + vec4i(0, 1, 2, 3), vec4i(0), last));
            let weights = tap_weights(x, fraction.x);
            lit += dot(tap_weights(y, fraction.y), vec4f(
                lit_in_row(rows.x, columns, clip.z, weights), lit_in_row(rows.y, columns, clip.z, weights),
                lit_in_row(rows.z, columns, clip.z, weights), lit_in_row(rows.w, columns, clip.z, weights)));
        }
    }
    return lit / f32(taps * taps);
}

// `normal` is the triangle's, on the side that shows. `pixel_size` is in world units.
fn sun_visibility(point: vec3f, normal: vec3f, pixel_size: f32) -> f32 {
    let sun = camera.sun_direction;
    let sine = length(cross(normal, sun));
    var hidden = 0.0;
    var undecided = 1.0;
    for (var cascade = 0u; cascade < camera.cascade_count && undecided > 0.0; cascade++) {
        let texel = cascade_record(cascade).texel_size;
        // Normal-offset bias: the point is lifted clear of the filter's reach along a slope, and of the difference
        // between the two cuts.
        let reach = texel * (0.5 * f32(frame.shadows.taps) + 0.5) * sine;
        let cut_error = (texel * SHADOW_ERROR_FACTOR + pixel_size) * min(views.lod_error, 4.0) * 0.35;
        let lifted = point + normal * (reach + cut_error) * frame.shadows.slope_bias + sun * texel * 0.5;
        let clip = project(cascade_record(cascade).to_clip, lifted).xyz;
        let inside = saturate((1.0 - max(abs(clip.x), abs(clip.y))) / CASCADE_OVERLAP) * f32(clip.z > 0.0);
        if inside > 0.0 {
            hidden += undecided * inside * (1.0 - filter_pcf(cascade, clip));
            undecided *= 1.0 - inside;
        }
    }
    if frame.shadows.fade_distance > 0.0 {
        var away = dot(point, camera.forward);
#if LENS
        away = select(away, length(point), has_lens());
#endif
        hidden *= 1.0 - smoothstep(0.8, 1.0, away / frame.shadows.fade_distance);
    }
    return 1.0 - hidden;
}
