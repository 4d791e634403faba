// Temporal anti-aliasing (TAA; Karis, "High Quality Temporal Supersampling", 2014), at the output's resolution, so that
// it upsamples too. Each frame adds its jittered samples to a weighted average.
#include <tone_curves.wgsl>
#include <motion.wgsl>
#include <nearest_surface.wgsl>
#include <radiance_out.wgsl>
#include <samplers.wgsl>

#resource var radiance: texture_2d<f32>;
#resource var history: texture_2d<f32>;
#resource var<storage, read_write> history_weights: array<f32>;

// The filter is a Gaussian with this deviation, in pixels of the output. Its integral is a frame's mean weight.
const FILTER_DEVIATION = 0.38;
const MEAN_WEIGHT = 2.0 * PI * FILTER_DEVIATION * FILTER_DEVIATION;
const FRAMES_REMEMBERED_IN_MOTION = 8.0;

struct Neighbourhood {
    sum: vec4f,
    weight: f32,
    low: vec4f,
    high: vec4f,
    nearest_pixel: vec2u,
    nearest: f32,
}

fn gather_sample(around: ptr<function, Neighbourhood>, unclamped: vec2i, weight: f32) {
    let pixel = vec2u(clamp(unclamped, vec2i(0), vec2i(views.size) - 1));
    let value = compress_highlights(textureLoad(radiance, picture_texel(pixel), 0));
    (*around).sum += value * weight;
    (*around).weight += weight;
    (*around).low = min((*around).low, value);
    (*around).high = max((*around).high, value);
    let sample_depth = nearest_depth(pixel);
    if sample_depth > (*around).nearest {
        (*around).nearest = sample_depth;
        (*around).nearest_pixel = pixel;
    }
}

fn gather_row(around: ptr<function, Neighbourhood>, middle: vec2i, weights: vec3f) {
    gather_sample(around, middle - vec2i(1, 0), weights.x);
    gather_sample(around, middle, weights.y);
    gather_sample(around, middle + vec2i(1, 0), weights.z);
}

// The filter's two terms for three samples along one axis. The faint second one covers output pixels that no sample has
// come near yet.
fn filter_along(place: f32, enlargement: f32) -> mat2x3f {
    let offsets = vec3f(-0.5, 0.5, 1.5) - fract(place);
    let in_output = offsets * enlargement;
    return mat2x3f(exp(in_output * in_output / (-2.0 * FILTER_DEVIATION * FILTER_DEVIATION)),
        0.1 * saturate(1.0 - abs(offsets)));
}

// Written out, because wgpu gives every loop a counter that keeps compilers from unrolling it.
fn gather(place: vec2f, enlargement: vec2f) -> Neighbourhood {
    var around = Neighbourhood(vec4f(0.0), 0.0, vec4f(2.0), vec4f(0.0), vec2u(place), 0.0);
    let weights = filter_along(place.x, enlargement.x) * transpose(filter_along(place.y, enlargement.y));
    let middle = vec2i(floor(place));
    gather_row(&around, middle - vec2i(0, 1), weights[0]);
    gather_row(&around, middle, weights[1]);
    gather_row(&around, middle + vec2i(0, 1), weights[2]);
    return around;
}

// A batch never reprojects, so this is of the only view.
fn history_at(place: vec2f) -> vec4f {
    return textureSampleLevel(history, clamping_sampler, place / vec2f(textureDimensions(history)), 0.0);
}

// Catmull-Rom, from five bilinear taps; bilinear filtering alone would blur a little more with every frame.
fn resample_history(place: vec2f) -> vec4f {
    let centre = floor(place - 0.5) + 0.5;
    let t = place - centre;
    let before = t * (t * (1.0 - 0.5 * t) - 0.5);
    let after = t * t * (0.5 * t - 0.5);
    let inner = 1.0 - before - after;
    let middle = centre + t * (0.5 + t * (2.0 - 1.5 * t)) / inner;
    let arms = vec4f(before.x * inner.y, after.x * inner.y, before.y * inner.x, after.y * inner.x);
    let sum = history_at(middle) * (inner.x * inner.y)
        + history_at(vec2f(centre.x - 1.0, middle.y)) * arms.x + history_at(vec2f(centre.x + 2.0, middle.y)) * arms.y
        + history_at(vec2f(middle.x, centre.y - 1.0)) * arms.z + history_at(vec2f(middle.x, centre.y + 2.0)) * arms.w;
    return sum / (inner.x * inner.y + dot(arms, vec4f(1.0)));
}

// An edge pixel follows the nearer of the surfaces that it mixes.
fn neighbourhood_motion(around: Neighbourhood) -> vec2f {
    let centre = vec2f(around.nearest_pixel) + 0.5;
    if around.nearest == 0.0 {
        return motion_of(centre, vec4f(pixel_ray(centre).direction, 0.0));
    }
    return motion_of(centre, vec4f(point_at(centre, around.nearest), 1.0));
}

// A store may round to half floats towards zero, and a division may fall just short. An average would then darken, and
// an alpha of 1 let the background through. A half float lacks the low 13 bits of a float.
fn nearest_half(value: vec4f) -> vec4f {
    return bitcast<vec4f>((bitcast<vec4u>(value) + 0x1000u) & vec4u(0xffffe000u));
}

@compute @workgroup_size(PIXEL_WORKGROUP, PIXEL_WORKGROUP)
fn main(@builtin(global_invocation_id) pixel: vec3u) {
    let size = views.output_size;
    if any(pixel.xy >= size) {
        return;
    }
    select_view(pixel.z);
    let texel = grid_texel(pixel.xy, size);
    var past = textureLoad(history, texel, 0);
    if frame.history_use == HISTORY_KEEP {
        store_texel(texel, past);
        return;
    }
    let index = (view_number * size.y + pixel.y) * size.x + pixel.x;
    let centre = vec2f(pixel.xy) + 0.5;
    let enlargement = vec2f(size) / vec2f(views.size);
    let around = gather(centre / enlargement + views.jitter * vec2f(views.size) * vec2f(0.5, -0.5), enlargement);
    var past_weight = 0.0;
    if frame.history_use == HISTORY_ACCUMULATE {
        past_weight = history_weights[index];
    } else if frame.history_use == HISTORY_REPROJECT {
        let before = centre - neighbourhood_motion(around) * vec2f(size);
        if all(before >= vec2f(0.0)) && all(before <= vec2f(size)) {
            // Neighbourhood clamping: a colour that nothing nearby has any more belonged to a surface that has gone.
            past = clamp(resample_history(before), around.low, around.high);
            let most = FRAMES_REMEMBERED_IN_MOTION * MEAN_WEIGHT / min(enlargement.x, 2.0);
            past_weight = min(history_weights[index], most);
        }
    }
    history_weights[index] = past_weight + around.weight;
    store_texel(texel, nearest_half((past * past_weight + around.sum) / (past_weight + around.weight)));
}
