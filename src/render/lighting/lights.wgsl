// The scene's lights, as bright as this frame has them.
#include <frame.wgsl>
#include <views.wgsl>

#resource var<storage, read> lights: array<LightRecord>;

fn load_light(slot: u32) -> LightRecord {
    var light = lights[in_world(views.lights, slot)];
    let gain = frame.environment.light_gain;
    light.intensity *= select(1.0, frame.environment.night, light.is_night_only != 0u)
        * select(gain, 0.0, slot + 1u == frame.environment.sun_light);
    if light.has_default_range != 0u && light.range > 0.0 {
        light.range = max(light.range * sqrt(gain), 1e-15);
    }
    return light;
}
