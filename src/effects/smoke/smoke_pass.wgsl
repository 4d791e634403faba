// Volume ray marching: each pixel's ray goes through all the clouds together, from the eye to the opaque surface. The
// ray is cut into stretches wherever it meets a box's face or a blended surface, so that a stretch has one set of
// clouds and one veil.
#include <tessera.wgsl>
#include <airborne_light.wgsl>

#resource var smoke_light: texture_3d<f32>;

const ANY_DISTANCE = 1e30;
const NEARLY_OPAQUE = 0.004;

struct SmokeRay {
    origin: vec3f,
    direction: vec3f,
    sunlight: vec3f,
    dither: f32,
}

struct Stretch {
    clouds: u32,
    start: f32,
    end: f32,
    step_length: f32,
}

// What one step finds.
struct Mixture {
    density: f32,
    radiance: vec3f, // Times the density.
    clearance: f32,  // Along the ray.
}

struct Gathered {
    radiance: vec3f,
    through: f32,
    weighted_distance: f32,
}

fn distance_along(ray: SmokeRay, depth_value: f32) -> f32 {
    let along = tess_linear_depth(depth_value) / dot(ray.direction, camera.forward);
    return select(along, ANY_DISTANCE, depth_value <= 0.0);
}

fn clouds_over(pixel: vec2u) -> u32 {
    var clouds = 0u;
    for (var rest = smoke_table.in_view; rest != 0u; rest &= rest - 1u) {
        let index = firstTrailingBit(rest);
        let cloud = &smoke_table.clouds[index];
        let is_within = (pixel >= (*cloud).first_pixel) & (pixel < (*cloud).end_pixel);
        clouds |= u32(all(is_within)) << index;
    }
    return clouds;
}

fn next_stretch(ray: SmokeRay, pixel: vec2u, clouds: u32, start: f32, end: f32) -> Stretch {
    var stretch = Stretch(0u, start, end, ANY_DISTANCE);
    for (var rest = clouds; rest != 0u; rest &= rest - 1u) {
        let index = firstTrailingBit(rest);
        let span = smoke_span(index, ray.origin, ray.direction);
        if span.y <= max(span.x, start) {
            continue;
        }
        stretch.end = min(stretch.end, select(span.y, span.x, span.x > start));
        if span.x <= start {
            stretch.clouds |= 1u << index;
            stretch.step_length = min(stretch.step_length, smoke_table.clouds[index].step_length);
        }
    }
    for (var layer = 0u; layer < views.layer_count; layer++) {
        let layer_distance = distance_along(ray, layer_depth[layer_index(pixel, layer)]);
        stretch.end = select(stretch.end, min(stretch.end, layer_distance), layer_distance > start);
    }
    return stretch;
}

fn smoke_radiance(ray: SmokeRay, index: u32, place: vec3f, bulge: vec3f) -> vec3f {
    let side = f32(SMOKE_LIGHT_SIDE);
    let light = textureSampleLevel(smoke_light, clamping_sampler, smoke_stack_uv(index, place, vec3f(side), side), 0.0);
    // The grid is too coarse for the billows' own shading.
    let sunny = max(1.0 + 1.5 * dot(bulge, camera.sun_direction), 0.0);
    return smoke_table.clouds[index].colour * (light.rgb * (1.0 + 0.6 * bulge.y) + ray.sunlight * light.a * sunny);
}

fn mixture_at(ray: SmokeRay, clouds: u32, along: f32) -> Mixture {
    var mixture = Mixture(0.0, vec3f(0.0), ANY_DISTANCE);
    for (var rest = clouds; rest != 0u; rest &= rest - 1u) {
        let index = firstTrailingBit(rest);
        let place = place_in_smoke(index, ray.origin + ray.direction * along);
        let found = sample_smoke(index, place);
        let voxels_per_unit = smoke_table.clouds[index].inverse_extent * vec3f(smoke_table.clouds[index].size);
        mixture.clearance = min(mixture.clearance, found.clearance / dot(abs(ray.direction), voxels_per_unit));
        if found.density > 0.0 {
            mixture.density += found.density;
            mixture.radiance += found.density * smoke_radiance(ray, index, place, found.bulge);
        }
    }
    return mixture;
}

// It stops once no more than `enough` gets through. Whole steps are skipped, so skipping changes no sample.
fn march(ray: SmokeRay, stretch: Stretch, enough: f32) -> Gathered {
    const MOST_STEPS = 256.0;
    var gathered = Gathered(vec3f(0.0), 1.0, 0.0);
    let steps = min((stretch.end - stretch.start) / stretch.step_length, MOST_STEPS);
    for (var taken = 0.0; taken < steps && gathered.through > enough; taken += 1.0) {
        let share = min(steps - taken, 1.0);
        let along = stretch.start + (taken + share * ray.dither) * stretch.step_length;
        let mixture = mixture_at(ray, stretch.clouds, along);
        if mixture.density > 0.0 {
            let caught = gathered.through * (1.0 - exp(-mixture.density * share * stretch.step_length));
            gathered.radiance += mixture.radiance / mixture.density * caught;
            gathered.weighted_distance += along * caught;
            gathered.through -= caught;
        }
        taken += floor(mixture.clearance / stretch.step_length);
    }
    return gathered;
}

// Interleaved gradient noise (Jimenez, 2014), which anti-aliasing averages out.
fn dither_at(pixel: vec2u) -> f32 {
    let noise = fract(52.9829189 * fract(dot(vec2f(pixel), vec2f(0.06711056, 0.00583715))));
    return fract(noise + 0.618034 * f32(frame.sample_number % 1024u));
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let pixel = smoke_table.first_pixel + id.xy;
    let clouds = clouds_over(pixel);
    if clouds == 0u {
        return;
    }
    let sight = tess_ray(vec2f(pixel) + 0.5);
    let ray = SmokeRay(sight.origin, sight.direction, airborne_sunlight(-sight.direction), dither_at(pixel));
    let end = distance_along(ray, tess_scene_depth(pixel));
    var radiance = vec3f(0.0);
    var through = 1.0;
    for (var start = 0.0; start < end && through > NEARLY_OPAQUE;) {
        let stretch = next_stretch(ray, pixel, clouds, start, end);
        start = stretch.end;
        if stretch.clouds == 0u {
            continue;
        }
        let gathered = march(ray, stretch, NEARLY_OPAQUE / through);
        let opacity = 1.0 - gathered.through;
        if opacity > 0.0 {
            let middle = clamp(gathered.weighted_distance / opacity, stretch.start, stretch.end);
            let veil = tess_veil(pixel, ray.origin + ray.direction * middle);
            radiance += through * (gathered.radiance * veil.through + veil.glow * opacity);
            through *= gathered.through;
        }
    }
    if through < 1.0 {
        // What was left unmarched is taken to be opaque, or the sun's disc would shine through it.
        let left = saturate((through - NEARLY_OPAQUE) / (1.0 - NEARLY_OPAQUE));
        let smoke = vec4f(radiance / (1.0 - through), 1.0);
        tess_store_colour(pixel, mix(smoke, tess_scene_colour(pixel), left));
    }
}
