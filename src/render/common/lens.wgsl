// OpenCV's lens models: the twin of camera/lens.c, which says what a source point and a radius are.
//
// Clip space is that of a pinhole picture which holds all the lens's rays. So a ray is a point of *clip ndc*, x and y
// over w there, and the lens takes that to *picture ndc*. Neither has the jitter.
//
// Only kernels with the define LENS have this, and in those each view may have a lens or none.
#include <views.wgsl>

fn has_lens() -> bool {
    return lens.flags != 0u;
}

fn is_fisheye(optics: LensRecord) -> bool {
    return (optics.flags & LENS_IS_FISHEYE) != 0u;
}

// Taylor's series, exact to a float up to a right angle. WGSL allows its own functions to be a pixel out.
fn sine_and_cosine(angle: f32) -> vec2f {
    let s = vec2f(angle * angle);
    var sum = fma(s, vec2f(1.6059044e-10, 2.0876757e-9), vec2f(-2.5052108e-8, -2.7557319e-7));
    sum = fma(s, sum, vec2f(2.7557319e-6, 2.4801587e-5));
    sum = fma(s, sum, vec2f(-1.9841270e-4, -1.3888889e-3));
    sum = fma(s, sum, vec2f(8.3333333e-3, 4.1666667e-2));
    sum = fma(s, sum, vec2f(-0.16666667, -0.5));
    return fma(s, sum, vec2f(1.0)) * vec2f(angle, 1.0);
}

// A direction as the lens sees it.
struct Bearing {
    heading: vec2f, // Away from the axis, of unit length.
    slant: vec2f,   // Its parts along the heading and along the axis, of unit length together.
    radius: f32,
}

fn bearing_of(optics: LensRecord, clip: vec3f) -> Bearing {
    let direction = vec3f(clip.xy * optics.bounds, clip.z);
    let scaled = direction / max(max(abs(direction.x), abs(direction.y)), max(abs(direction.z), 1e-30));
    let across = sqrt(fma(scaled.x, scaled.x, scaled.y * scaled.y));
    if across < 1e-12 {
        let is_ahead = scaled.z > 0.0;
        return Bearing(vec2f(1.0, 0.0), vec2f(0.0, select(-1.0, 1.0, is_ahead)), select(1e12, 0.0, is_ahead));
    }
    let slant = vec2f(across, scaled.z) * inverseSqrt(fma(across, across, scaled.z * scaled.z));
    var radius = select(1e12, across / scaled.z, scaled.z > 1e-12);
    if is_fisheye(optics) {
        let rough = atan2(slant.x, slant.y);
        let reached = sine_and_cosine(rough);
        radius = fma(slant.x, reached.y, fma(-slant.y, reached.x, rough));
    }
    return Bearing(scaled.xy / across, slant, radius);
}

// The radial factor, and the slope of the radius times that.
fn radial_at(optics: LensRecord, radius: f32) -> vec2f {
    let s = radius * radius;
    let n = optics.numerator;
    let d = optics.denominator;
    let inverse = 1.0 / fma(s, fma(s, fma(s, d.z, d.y), d.x), 1.0);
    let factor = fma(s, fma(s, fma(s, fma(s, n.w, n.z), n.y), n.x), 1.0) * inverse;
    let above = n.x + s * (2.0 * n.y + s * (3.0 * n.z + s * 4.0 * n.w));
    let below = d.x + s * (2.0 * d.y + s * 3.0 * d.z);
    return vec2f(factor, factor + 2.0 * s * (above - factor * below) * inverse);
}

// To picture ndc. It is spelt out with fma, since the rasterisers must agree on a triangle's box.
fn distort(optics: LensRecord, heading: vec2f, radius: f32) -> vec2f {
    let source = heading * radius;
    let q = optics.tangential;
    let scale = fma(2.0, fma(q.x, source.x, q.y * source.y), radial_at(optics, radius).x);
    return fma(fma(source, vec2f(scale), q * (radius * radius)), optics.scale, optics.shift);
}

struct LensImage {
    clip: vec4f,
    is_seen: bool,
}

// Moves a point of clip space, at its own depth, to where a pinhole would show it alike. `optics` may be no lens.
fn through_lens(optics: LensRecord, clip: vec4f) -> LensImage {
    if optics.flags == 0u {
        return LensImage(clip, true);
    }
    let bearing = bearing_of(optics, clip.xyw);
    let is_seen = bearing.radius <= optics.limit;
    let ndc = distort(optics, bearing.heading, min(bearing.radius, optics.limit));
    return LensImage(vec4f(select((ndc - optics.shift) * UNSEEN_DISTANCE, ndc, is_seen) * abs(clip.w), clip.zw), is_seen);
}

struct LensRay {
    ndc: vec2f, // Where there is none, the nearest that there is.
    exists: bool,
}

struct RadiusGuess {
    heading: vec2f,
    excess: f32,
    slope: f32,
}

fn try_radius(point: vec2f, radius: f32) -> RadiusGuess {
    let away = point - lens.tangential * (radius * radius);
    let away_length = length(away);
    let heading = away / max(away_length, 1e-30);
    let lean = dot(lens.tangential, heading) * radius;
    let radial = radial_at(lens, radius);
    return RadiusGuess(heading, radius * (radial.x + 2.0 * lean) - away_length, radial.y + 6.0 * lean);
}

fn solve_radius(point: vec2f) -> f32 {
    const MOST_ITERATIONS = 48;
    var bracket = vec2f(0.0, lens.reach);
    var radius = min(length(point), 0.5 * lens.reach);
    var steps = vec2f(lens.reach); // The last, and the one before.
    for (var iteration = 0; iteration < MOST_ITERATIONS && steps.x > 1e-6 * radius; iteration++) {
        let tried = try_radius(point, radius);
        bracket = select(vec2f(radius, bracket.y), vec2f(bracket.x, radius), tried.excess > 0.0);
        var next = radius - tried.excess / tried.slope;
        if !(next >= bracket.x && next <= bracket.y && abs(next - radius) <= 0.5 * steps.y) {
            next = 0.5 * (bracket.x + bracket.y);
        }
        steps = vec2f(abs(next - radius), steps.x);
        radius = next;
    }
    return radius;
}

fn is_within_reach(ndc: vec2f) -> bool {
    return try_radius((ndc - lens.shift) / lens.scale, lens.reach).excess >= 0.0;
}

// From picture ndc. Beyond the picture, rays may be missing that the lens does have.
fn undistort(ndc: vec2f) -> LensRay {
    let point = (ndc - lens.shift) / lens.scale;
    let exists = is_within_reach(ndc);
    var radius = lens.reach;
    if exists {
        radius = solve_radius(point);
    }
    var tangent = radius;
    if is_fisheye(lens) {
        let slant = sine_and_cosine(radius);
        tangent = slant.x / slant.y;
    }
    return LensRay(try_radius(point, radius).heading * tangent / lens.bounds, exists);
}

// Each pixel's ray in this frame, with its jitter. The rasterisers rely on getting the same bits in every kernel.
#resource var lens_rays: texture_2d<u32>;

// The lowest bit says whether it exists.
fn pack_ray(ray: LensRay) -> vec4u {
    let bits = bitcast<vec2u>(ray.ndc);
    return vec4u((bits.x & ~1u) | u32(ray.exists), bits.y, 0u, 0u);
}

fn stored_ray(pixel: vec2u) -> LensRay {
    let bits = textureLoad(lens_rays, picture_texel(pixel), 0).xy;
    return LensRay(bitcast<vec2f>(vec2u(bits.x & ~1u, bits.y)), (bits.x & 1u) != 0u);
}

// Scales by `outwards` along the heading, and by `around` across it.
fn polar_scale(heading: vec2f, outwards: f32, around: f32) -> mat2x2f {
    let excess = heading * (outwards - around);
    return mat2x2f(excess * heading.x + vec2f(around, 0.0), excess * heading.y + vec2f(0.0, around));
}

// How pixels change with clip ndc, where `clip` (x, y and w) shows.
fn lens_jacobian(clip: vec3f) -> mat2x2f {
    let bearing = bearing_of(lens, clip);
    let radius = min(bearing.radius, lens.limit);
    let radial = radial_at(lens, radius);
    let source = 2.0 * radius * bearing.heading;
    let q = lens.tangential;
    let shared_part = dot(q, source);
    var change = polar_scale(bearing.heading, radial.y + shared_part, radial.x + shared_part)
        + mat2x2f(source * q.x + q * source.x, source * q.y + q * source.y);
    if is_fisheye(lens) && radius > 1e-6 {
        let slant = sine_and_cosine(radius);
        change *= polar_scale(bearing.heading, slant.y * slant.y, radius * slant.y / slant.x);
    }
    let to_pixels = lens.scale * vec2f(views.size) * vec2f(0.5, -0.5);
    return mat2x2f(change[0] * to_pixels * lens.bounds.x, change[1] * to_pixels * lens.bounds.y);
}
