// snapshot: stderr
struct Camera { position: vec3f }
@group(0) @binding(0) var image: texture_2d<f32>;

fn shade(camera: Camera, steps: i32) {
    let brightness = 0.5;
    _ = brigthness * 2.0; // error: unknown-name
    _ = normalise(camera.position); // error: unknown-name
    _ = camera.postion; // error: unknown-member
    _ = mix(camera.position, vec2f(), 0.5); // error: no-overload
    _ = textureLoad(image, vec2f(), 0); // error: no-overload
    _ = steps * brightness; // error: no-overload
    _ = 1.5h; // error: extension-not-enabled
}
