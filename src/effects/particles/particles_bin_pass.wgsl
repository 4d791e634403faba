// Places, lights and bins the particles, nearest first.
#include <tessera.wgsl>
#include <airborne_light.wgsl>
#include <tile_list_bin.wgsl>

#resource var<uniform> particle_list: TileListRecord;
#resource var<storage, read> particle_records: array<ParticleRecord>;
#resource var<storage, read> particle_order: array<u32>;
#resource var<storage, read_write> particle_sprites: array<ParticleSprite>;
#resource var<storage, read_write> particle_bands: array<u32>;

// In pixels. A narrower sprite would flicker as it crossed them, so it keeps this size and grows faint.
const SMALLEST_RADIUS = 1.6;

fn list_header() -> TileListRecord {
    return particle_list;
}

fn store_band_word(index: u32, bits: u32) {
    particle_bands[index] = bits;
}

fn light_on_particle(particle: ParticleRecord) -> vec3f {
    if (particle.flags & PARTICLE_EMISSIVE) != 0u {
        return vec3f(frame.environment.exposure);
    }
    let to_eye = tess_to_eye(particle.position);
    let ambient = 0.5 * (tess_ambient(vec3f(0.0, 1.0, 0.0)) + tess_ambient(to_eye));
    let sun = airborne_sunlight(to_eye) * airborne_sun_visibility(particle.position);
    return ambient + sun + airborne_lamplight(particle.position);
}

// Smoke in front hides it, and so does coming so near that it would fill the picture and then vanish at once.
fn share_that_shows(particle: ParticleRecord, centre: vec2f, view_distance: f32) -> f32 {
    let nearness = select(saturate(2.0 * view_distance / particle.size - 0.5), 1.0, camera.is_orthographic != 0u);
    return nearness * tess_smoke_transmittance(tess_ray(centre).origin, particle.position);
}

fn place_sprite(index: u32) -> vec4f {
    let particle = particle_records[particle_order[index]];
    let view_distance = dot(particle.position - camera.eye, camera.forward);
    if view_distance <= camera.near_plane || particle.size == 0.0 || particle.colour.a == 0.0 {
        return NO_PIXELS;
    }
    let clip = tess_project(particle.position);
    let centre = ndc_to_pixel(clip.xy / clip.w);
    let half_stretch = 0.5 * pixels_moved(particle.position - camera.eye, particle.stretch);
    let added = length(half_stretch);
    let rotation = wrap_angle(particle.rotation);
    let axis = select(vec2f(cos(rotation), -sin(rotation)), half_stretch / added, added > 1e-6);
    let true_radii = 0.5 * particle.size / tess_pixel_size(particle.position) + vec2f(added, 0.0);
    let radii = max(true_radii, vec2f(SMALLEST_RADIUS));
    let reach = abs(axis) * (radii.x + 0.5) + abs(axis.yx) * (radii.y + 0.5);
    let corners = vec4f(centre - reach, centre + reach);
    if all(tiles_under(corners) == vec4u(0u)) {
        return NO_PIXELS;
    }
    let faintness = true_radii / radii;
    let opacity = particle.colour.a * faintness.x * faintness.y * share_that_shows(particle, centre, view_distance);
    particle_sprites[index] = ParticleSprite(centre, axis, radii, view_distance, 0.5 * particle.size,
        vec4f(particle.colour.rgb * light_on_particle(particle), opacity), particle.material, particle.flags, vec2u());
    return corners;
}
