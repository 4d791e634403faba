// Draws the binned lines.
#include <tessera.wgsl>
#include <tile_list_draw.wgsl>

#resource var<uniform> line_list: TileListRecord;
#resource var<storage, read> line_sprites: array<LineSprite>;
#resource var<storage, read> line_bands: array<u32>;

// A line still shows this many pixels' widths below a surface, since that may be drawn at a coarser level of detail.
const LINE_SINKING = 2.0;

fn list_header() -> TileListRecord {
    return line_list;
}

fn load_band_word(index: u32) -> u32 {
    return line_bands[index];
}

#if LENS
// The sprite lies in the pinhole picture of clip space, where it is straight. Near a pixel, the lens is linear.
fn nearest_on_bent_line(sprite: LineSprite, place: vec2f) -> vec3f {
    let ray = lens_ray(place).ndc;
    let to_pixels = lens_jacobian(vec3f(ray, 1.0));
    let start = pixel_to_ndc(sprite.start.xy);
    let end = pixel_to_ndc(sprite.end.xy);
    let run = to_pixels * (end - start);
    let share = saturate(dot(to_pixels * (ray - start), run) / max(dot(run, run), 1e-12));
    let ndc = through_lens(lens, vec4f(mix(start, end, share), 0.0, 1.0)).clip.xy;
    return vec3f(ndc_to_pixel(ndc + views.jitter), mix(sprite.start.z, sprite.end.z, share));
}
#endif

// A pixel and a depth, which is linear on screen.
fn nearest_on_line(sprite: LineSprite, place: vec2f) -> vec3f {
#if LENS
    if has_lens() {
        return nearest_on_bent_line(sprite, place);
    }
#endif
    let run = sprite.end.xy - sprite.start.xy;
    return mix(sprite.start, sprite.end, saturate(dot(place - sprite.start.xy, run) / max(dot(run, run), 1e-12)));
}

fn sprite_is_near(index: u32, centre: vec2f, reach: f32) -> bool {
    let sprite = line_sprites[index];
    var near_enough = sprite.radius + 0.5 + reach;
#if LENS
    // A lens is not quite linear across a tile, and far from it near its rim.
    if has_lens() {
        near_enough *= 2.0;
        let outwards = centre - ndc_to_pixel(lens.shift);
        if !has_ray(centre + outwards * (2.0 * near_enough / max(length(outwards), 1.0))) {
            return true;
        }
    }
#endif
    return distance(nearest_on_line(sprite, centre).xy, centre) < near_enough;
}

// The change in depth over a pixel to the right and one down, each from the side on which the surface goes on.
fn surface_slopes(pixel: vec2u, own: f32) -> vec2f {
    let before = max(pixel, vec2u(1u)) - 1u;
    let forwards = vec2f(tess_scene_depth(pixel + vec2u(1u, 0u)), tess_scene_depth(pixel + vec2u(0u, 1u))) - own;
    let backwards = own - vec2f(tess_scene_depth(vec2u(before.x, pixel.y)), tess_scene_depth(vec2u(pixel.x, before.y)));
    let is_gentler = (abs(forwards) < abs(backwards)) & (pixel + 1u < views.size);
    return select(backwards, forwards, is_gentler | (pixel == vec2u(0u)));
}

// The pixel's surface is also followed to the middle of the line, so that one that lies on it keeps its whole width.
fn is_line_hidden(pixel: vec2u, middle: vec3f) -> bool {
    let surface_depth = tess_scene_depth(pixel);
    if surface_depth <= max(middle.z, 0.0) {
        return false;
    }
    let followed = surface_depth + dot(surface_slopes(pixel, surface_depth), middle.xy - vec2f(pixel) - 0.5);
    let view_distance = tess_linear_depth(middle.z);
    let lifted = distance_to_depth(view_distance - LINE_SINKING * pixel_height(vec2f(pixel) + 0.5, view_distance));
    return min(surface_depth, followed) > lifted;
}

fn sprite_colour(index: u32, pixel: vec2u) -> vec4f {
    let sprite = line_sprites[index];
    let centre = vec2f(pixel) + 0.5;
    let middle = nearest_on_line(sprite, centre);
    let coverage = saturate(sprite.radius + 0.5 - distance(middle.xy, centre));
    if coverage == 0.0 {
        return vec4f(0.0);
    }
    let shown = select(1.0, sprite.hidden_opacity, is_line_hidden(pixel, middle));
    return vec4f(sprite.colour.rgb, 1.0) * (sprite.colour.a * coverage * shown);
}
