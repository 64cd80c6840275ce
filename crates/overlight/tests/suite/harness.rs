use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use overlight::{Gpu, prelude::*};

pub const SIZE: u32 = 256;
pub const GREY: Color = Color::hex(0x808080);

/// With no adapter every picture test fails, with the message that says what to install.
fn open_gpu() -> Gpu {
    Gpu::new().unwrap_or_else(|error| panic!("{error}"))
}

pub static GPU: LazyLock<Gpu> = LazyLock::new(open_gpu);

/// One renderer draws most scenes, which saves compiling its shaders again and tests that it forgets the last scene.
static SHARED: LazyLock<Mutex<Headless>> = LazyLock::new(on_own_device);

/// A software adapter compiles on one thread for each device, so the renderers that last do not share one.
fn on_own_device() -> Mutex<Headless> {
    Mutex::new(Headless::on(&open_gpu()))
}

pub fn fresh() -> Headless {
    Headless::on(&GPU)
}

pub fn with_shared<T>(work: impl FnOnce(&mut Headless) -> T) -> T {
    let mut shared = SHARED.lock().unwrap_or_else(PoisonError::into_inner);
    (shared.samples, shared.scale_factor) = (Some(1), 1.0);
    work(&mut shared)
}

pub fn shoot_with(scene: &Scene, size: impl Into<UVec2>, samples: u32) -> Image {
    let size = size.into();
    with_shared(|shared| {
        shared.samples = Some(samples);
        shared.picture(scene, size.x, size.y).unwrap()
    })
}

pub fn shoot(scene: &Scene) -> Image {
    shoot_with(scene, (SIZE, SIZE), 1)
}

/// A black scene in which the world's x and y are the picture's pixels.
pub fn stage() -> Scene {
    let mut scene = Scene::new();
    scene.background = Color::BLACK;
    scene.camera.show_from(Vec2::ZERO, UVec2::splat(SIZE));
    scene
}

pub fn plain(scene: &mut Scene, width: u32, height: u32, color: Color) -> ImageId {
    scene.add(Image::filled(width, height, color))
}

pub fn masked(width: u32, height: u32, color: Color, is_inside: impl Fn(u32, u32) -> bool) -> Image {
    Image::from_fn(width, height, |x, y| if is_inside(x, y) { color } else { Color::CLEAR })
}

/// No two texels alike.
pub fn unique(width: u32, height: u32) -> Image {
    Image::from_fn(width, height, |x, y| {
        Color::rgb((x * 255 / width) as u8, (y * 255 / height) as u8, 40 + (x + y) as u8 % 2 * 200)
    })
}

pub fn within(x: u32, y: u32, [left, top, width, height]: [u32; 4]) -> bool {
    (left..left + width).contains(&x) && (top..top + height).contains(&y)
}

/// `top` blended over an opaque colour, as a paint program does it.
pub fn over(top: Color, under: Color) -> Color {
    under.mix(Color { a: 255, ..top }, f32::from(top.a) / 255.0)
}

pub fn difference(a: Color, b: Color) -> u8 {
    if a == b {
        return 0;
    }
    a.premultiplied().into_iter().zip(b.premultiplied()).map(|(a, b)| a.abs_diff(b)).max().unwrap_or(0)
}

pub fn count(picture: &Image, color: Color) -> usize {
    picture.texels().iter().filter(|&&texel| texel == color).count()
}

pub fn bounds_of(picture: &Image, is_wanted: impl Fn(Color) -> bool) -> Rect {
    let width = picture.size().x as usize;
    let found = picture.texels().iter().enumerate().filter(|(_, texel)| is_wanted(**texel));
    found
        .fold(Rect::NOTHING, |bounds, (i, _)| bounds.union(Rect::new((i % width) as f32, (i / width) as f32, 1.0, 1.0)))
}

/// Leaves a picture where it can be looked at, and says where.
pub fn keep(picture: &Image, label: &str) -> String {
    let test = std::thread::current().name().unwrap_or("test").replace("::", "-");
    let path = format!("{}/{test}.{label}.png", env!("CARGO_TARGET_TMPDIR"));
    overlight::encode_png(picture, std::fs::File::create(&path).unwrap()).unwrap();
    path
}

#[track_caller]
pub fn assert_close(found: Color, expected: Color, tolerance: u8) {
    assert!(difference(found, expected) <= tolerance, "found {found:?}, expected {expected:?}");
}

/// Checks each pixel for which `expected` has an answer.
#[track_caller]
pub fn assert_pixels<C: Into<Option<Color>>>(picture: &Image, tolerance: u8, expected: impl Fn(u32, u32) -> C) {
    let size = picture.size();
    let wanted = Image::from_fn(size.x, size.y, |x, y| expected(x, y).into().unwrap_or(picture.get(x, y)));
    let pixels = (0..size.y).flat_map(|y| (0..size.x).map(move |x| (x, y)));
    let wrong: Vec<_> = pixels.filter(|&(x, y)| difference(picture.get(x, y), wanted.get(x, y)) > tolerance).collect();
    if let Some(&(x, y)) = wrong.first() {
        let (found, expected) = (picture.get(x, y), wanted.get(x, y));
        let files = [keep(picture, "found"), keep(&wanted, "expected")];
        panic!(
            "{} pixels are wrong, first ({x}, {y}): found {found:?}, expected {expected:?}; see {files:?}",
            wrong.len()
        );
    }
}

#[track_caller]
pub fn assert_same(picture: &Image, expected: &Image, tolerance: u8) {
    assert_eq!(picture.size(), expected.size());
    assert_pixels(picture, tolerance, |x, y| expected.get(x, y));
}

fn to_linear(byte: u8) -> f32 {
    let encoded = f32::from(byte) / 255.0;
    if encoded <= 0.04045 { encoded / 12.92 } else { ((encoded + 0.055) / 1.055).powf(2.4) }
}

/// A colour under an amount of linear light.
pub fn under_light(color: Color, light: Vec3) -> Color {
    let encode =
        |linear: f32| if linear <= 0.003_130_8 { linear * 12.92 } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 };
    let [r, g, b] = std::array::from_fn(|i| (encode(to_linear(color.to_array()[i]) * light[i]) * 255.0).round() as u8);
    Color { r, g, b, ..color }
}

pub fn linear(color: Color) -> Vec3 {
    vec3(to_linear(color.r), to_linear(color.g), to_linear(color.b))
}

/// A white floor under no light.
pub fn dark_stage() -> Scene {
    let mut scene = stage();
    scene.lighting.ambient = Some(Color::BLACK);
    let floor = plain(&mut scene, 1, 1, Color::WHITE);
    scene.add(Sprite::ground(floor).at(128.0, 128.0).scale(2048.0));
    scene
}

pub fn middle_of(x: u32, y: u32) -> Vec2 {
    uvec2(x, y).as_vec2() + 0.5
}

/// What a point light gives a surface, by the formula in the manual.
pub fn light_on(light: &Light, at: Vec3, normal: Vec3) -> Vec3 {
    let way = light.position - at;
    let fade = (1.0 - way.truncate().length_squared() / light.radius.powi(2)).max(0.0).powi(2);
    linear(light.color) * light.intensity * fade * normal.dot(way.normalize()).max(0.0)
}

/// The white floor of [`dark_stage`] under some lights.
pub fn floor_under<'a>(lights: impl IntoIterator<Item = &'a Light>, x: u32, y: u32) -> Color {
    let sum = lights.into_iter().map(|light| light_on(light, middle_of(x, y).extend(0.0), Vec3::Z)).sum();
    under_light(Color::WHITE, sum)
}

/// A white floor in a scene that is not lit.
pub fn white_stage() -> Scene {
    let mut scene = dark_stage();
    scene.lighting.ambient = None;
    scene
}

/// A renderer that one test has to itself, since another's scene would wipe the history of its fluid and particles.
pub struct Studio(MutexGuard<'static, Headless>);

impl Studio {
    pub fn open() -> Self {
        static RENDERER: LazyLock<Mutex<Headless>> = LazyLock::new(on_own_device);
        Self(RENDERER.lock().unwrap_or_else(PoisonError::into_inner))
    }

    pub fn shoot(&mut self, scene: &Scene) -> Image {
        self.0.picture(scene, SIZE, SIZE).unwrap()
    }

    pub fn stats(&self) -> &overlight::Stats {
        self.0.stats()
    }

    /// Runs a game at a frame rate, drawing every frame, and returns the last. `update` is given the time.
    pub fn film(
        &mut self,
        scene: &mut Scene,
        rate: u32,
        seconds: f32,
        mut update: impl FnMut(&mut Scene, f32),
    ) -> Image {
        (0..(seconds * rate as f32).round() as u32).fold(self.shoot(scene), |_, _| {
            scene.advance(1.0 / f64::from(rate));
            update(scene, scene.time() as f32);
            self.shoot(scene)
        })
    }
}
