// Clips, projects and bins the lines.
#include <tessera.wgsl>
#include <tile_list_bin.wgsl>
#if LENS
#include <lens_span.wgsl>
#endif

#resource var<uniform> line_list: TileListRecord;
#resource var<storage, read> line_records: array<LineRecord>;
#resource var<storage, read_write> line_sprites: array<LineSprite>;
#resource var<storage, read_write> line_bands: array<u32>;

fn list_header() -> TileListRecord {
    return line_list;
}

fn store_band_word(index: u32, bits: u32) {
    line_bands[index] = bits;
}

// Narrows a range along a line to where a value is positive, given that value at the line's two ends.
fn keep_positive(range: vec2f, values: vec2f) -> vec2f {
    if all(values < vec2f(0.0)) {
        return vec2f(1.0, 0.0);
    }
    let crossing = values.x / (values.x - values.y);
    return select(range, vec2f(max(range.x, crossing), min(range.y, crossing)), values < vec2f(0.0));
}

// It is cut at the near plane, and `margin` pixels beyond the sides, which keeps its pixels small enough to be exact.
fn range_in_view(start: vec4f, end: vec4f, margin: f32) -> vec2f {
    let limits = 1.0 + 2.0 * margin / vec2f(views.size);
    let w = vec2f(start.w, end.w);
    var range = keep_positive(vec2f(0.0, 1.0), w - vec2f(start.z, end.z));
    for (var side = 0u; side < 4u; side++) {
        let axis = side / 2u;
        range = keep_positive(range, w * limits[axis] + vec2f(start[axis], end[axis]) * (f32(side % 2u) * 2.0 - 1.0));
    }
    return range;
}

fn line_end(clip: vec4f) -> vec3f {
    // Rounding can leave a cut end behind the near plane.
    let w = max(clip.w, clip.z);
    return vec3f(ndc_to_pixel(clip.xy / w), clip.z / w);
}

fn place_sprite(index: u32) -> vec4f {
    let given = line_records[index];
    let width = given.width * line_list.pixel_scale;
    let radius = 0.5 * max(width, 1.0);
    let start = project(camera.to_clip, given.start - camera.eye);
    let end = project(camera.to_clip, given.end - camera.eye);
    let range = range_in_view(start, end, radius + 1.0);
    if range.x > range.y {
        return NO_PIXELS;
    }
    let first = line_end(mix(start, end, range.x));
    let last = line_end(mix(start, end, range.y));
    let colour = vec4f(given.colour.rgb, given.colour.a * min(width, 1.0));
    line_sprites[index] = LineSprite(first, radius, last, given.hidden_opacity, colour);
#if LENS
    if has_lens() {
        let corner = lens_corner(vec3f(pixel_to_ndc(first.xy), 1.0));
        let span = include_corner(LensSpan(corner, corner), lens_corner(vec3f(pixel_to_ndc(last.xy), 1.0)));
        return span_rectangle(span) + vec4f(-1.0, -1.0, 1.0, 1.0) * (radius + 0.5);
    }
#endif
    return vec4f(min(first.xy, last.xy) - radius - 0.5, max(first.xy, last.xy) + radius + 0.5);
}
