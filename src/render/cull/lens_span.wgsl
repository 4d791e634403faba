// The pixels that a convex shape may cover behind a lens, from its corners alone. Its edges bend, but by no more than
// tess_lens_fit says.
#include <camera.wgsl>

// A corner that lies beyond the lens's reach counts as the nearest point within it, and by how much it overshoots.
struct LensCorner {
    place: vec3f, // On the sphere or the plane where the fit measures rays.
    overshoot: f32,
    pixel: vec2f,
}

fn lens_corner(clip: vec3f) -> LensCorner {
    let bearing = bearing_of(lens, clip);
    let pixel = ndc_to_pixel(distort(lens, bearing.heading, min(bearing.radius, lens.reach)) + views.jitter);
    let slant = select(vec2f(bearing.radius, 1.0), bearing.slant, (lens.flags & LENS_IS_SPHERICAL) != 0u);
    let beyond = slant - lens.rim;
    let overshoot = select(0.0, sqrt(fma(beyond.x, beyond.x, beyond.y * beyond.y)), bearing.radius > lens.reach);
    return LensCorner(vec3f(bearing.heading * slant.x, slant.y), overshoot, pixel);
}

// The least and the greatest of each, over some corners.
struct LensSpan {
    low: LensCorner,
    high: LensCorner,
}

fn include_corner(span: LensSpan, corner: LensCorner) -> LensSpan {
    return LensSpan(
        LensCorner(min(span.low.place, corner.place), 0.0, min(span.low.pixel, corner.pixel)),
        LensCorner(max(span.high.place, corner.place), max(span.high.overshoot, corner.overshoot),
            max(span.high.pixel, corner.pixel)),
    );
}

const NO_RECTANGLE = vec4f(1e9, 1e9, -1e9, -1e9);

// In pixel coordinates: the least x and y, and then the greatest. It may lie far outside the picture.
fn span_rectangle(span: LensSpan) -> vec4f {
    // Up to a chord of 1, an arc is at most this many times as long. And corners that move by a length move the points
    // between them by at most so many times that.
    const ARC = 1.05;
    const LEVER = 1.5;
    let size = span.high.place - span.low.place;
    let diameter = sqrt(fma(size.x, size.x, fma(size.y, size.y, size.z * size.z)));
    let overshoot = span.high.overshoot;
    // The slack is for corners so far out that their differences are lost to rounding.
    if diameter <= 1.0 && overshoot > diameter + 1e-5 && overshoot < 1e4 {
        return NO_RECTANGLE;
    }
    let chord = fma(2.0, overshoot, diameter);
    if chord > 1.0 {
        return -NO_RECTANGLE;
    }
    let stray = fma(lens.bend * (ARC * ARC / 8.0), chord * chord, lens.speed * LEVER * overshoot);
    let margin = stray * lens.scale * vec2f(views.size) * 0.5;
    return vec4f(span.low.pixel - margin, span.high.pixel + margin);
}

// The first pixel whose centre may be covered, and the last. They may lie one pixel past the picture.
fn rectangle_pixels(rectangle: vec4f) -> vec4i {
    let centres = vec4f(ceil(rectangle.xy - (0.5 + FOOTPRINT_MARGIN)), floor(rectangle.zw - (0.5 - FOOTPRINT_MARGIN)));
    return vec4i(clamp(centres, vec4f(-1.0), vec2f(views.size).xyxy));
}
