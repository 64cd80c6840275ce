use std::{
    cell::Cell,
    path::Path,
    time::{Duration, SystemTime},
};

use overlight::{Loading, Memory, Source, Watcher, prelude::*};

use crate::{
    harness::*,
    tiled::{self, png},
};

struct Folder {
    files: Watcher,
    folder: tempfile::TempDir,
    saves: Cell<u64>,
}

impl Folder {
    fn new() -> Self {
        let mut files = Watcher::default();
        files.pause = Duration::ZERO;
        Self { files, folder: tempfile::tempdir().unwrap(), saves: Cell::new(0) }
    }

    /// A second later than the last, whatever the grain of the file system's clock.
    fn save(&self, name: &str, bytes: impl AsRef<[u8]>) -> std::path::PathBuf {
        let path = self.folder.path().join(name);
        std::fs::write(&path, bytes).unwrap();
        let time =
            SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000 + self.saves.replace(self.saves.get() + 1));
        std::fs::File::options().write(true).open(&path).unwrap().set_modified(time).unwrap();
        path
    }
}

fn map(cell: (u32, u32), radius: u32) -> String {
    let light = format!(
        r#"<objectgroup><object class="light" x="9" y="9"><properties><property name="radius" value="{radius}"/></properties></object></objectgroup>"#
    );
    tiled::map("orthogonal", 32, 4, &format!("{}{}{light}", tiled::SHEET, tiled::layer(4, cell, 1, "")))
}

#[test]
fn a_saved_level_takes_the_old_ones_place_and_the_game_keeps_its_own() {
    let mut folder = Folder::new();
    folder.save("sheet.png", png(&Image::filled(32, 32, Color::RED)));
    let mut scene = overlight::import(&folder.files, folder.save("a.tmx", map((0, 0), 10))).unwrap().scene;
    let look = plain(&mut scene, 8, 8, Color::GREEN);
    let hero = scene.add(Sprite::upright(look).at(100.0, 100.0));
    scene.add(Light::point(5.0).on(hero));
    (scene.camera, scene.lighting.ambient) = (stage().camera, Some(Color::WHITE));
    let (camera, handles) = (scene.camera.clone(), scene.handles().count());
    let area_of = |scene: &Scene, wanted| bounds_of(&shoot(scene), |color| color == wanted);
    assert!(!folder.files.reload(&mut scene));

    folder.save("a.tmx", map((2, 1), 20));
    assert!(folder.files.reload(&mut scene));
    assert_eq!(
        [Color::RED, Color::GREEN].map(|color| area_of(&scene, color)),
        [Rect::new(64.0, 32.0, 32.0, 32.0), Rect::new(96.0, 92.0, 8.0, 8.0)]
    );
    assert_eq!(
        (&scene.camera, scene.handles().count(), scene.lights().map(|(_, light)| light.radius).sum::<f32>()),
        (&camera, handles, 25.0)
    );

    let good = shoot(&scene);
    folder.save("a.tmx", &map((0, 0), 10)[..200]);
    assert!(!folder.files.reload(&mut scene) && shoot(&scene) == good);
    assert!(folder.files.error().unwrap().to_string().contains("a.tmx, line 2: the XML is broken"));
    folder.save("a.tmx", map((0, 3), 10).replace("sheet.png", "new.png"));
    assert!(!folder.files.reload(&mut scene) && shoot(&scene) == good);
    folder.save("new.png", png(&Image::filled(32, 32, Color::BLUE)));
    assert!(folder.files.reload(&mut scene) && folder.files.error().is_none());
    assert_eq!((area_of(&scene, Color::BLUE), scene.handles().count()), (Rect::new(0.0, 96.0, 32.0, 32.0), handles));
}

#[test]
fn images_sheets_shaders_and_effects_change_under_their_handles() {
    let shader = |channels: &str| {
        format!(
            "#import overlight::surface::{{Fragment, Surface, surface_of}}\nfn surface(fragment: Fragment) -> Surface {{ return surface_of(fragment.color.{channels}); }}"
        )
    };
    let (mut folder, mut scene) = (Folder::new(), stage());
    let image =
        scene.load_image_from(&folder.files, folder.save("a.png", png(&Image::filled(16, 8, Color::RED)))).unwrap();
    let half = scene.split(image, 8, 8).unwrap()[1];
    let own = scene.load_shader_from(&folder.files, folder.save("a.wgsl", shader("rgba"))).unwrap();
    let material = scene.add(Material::new(Technique::AUTO.shader(own)));
    scene.add(Sprite::ground(half).at(20.0, 20.0).material(material));
    let effect = scene.load_effect_from(&folder.files, folder.save("a.ron", "(swarms: [(rate: 1)])")).unwrap();
    let frames = |duration: u32| {
        format!(
            r#"{{"frames": [{{"frame": {{"w": 4, "h": 4}}, "duration": {duration}}}], "meta": {{"image": "a.png"}}}}"#
        )
    };
    let sheet = scene.load_sheet_from(&folder.files, folder.save("a.json", frames(100))).unwrap();
    assert_eq!(shoot(&scene).get(20, 20), Color::RED);

    folder.save("a.png", png(&Image::filled(16, 8, Color::BLUE)));
    folder.save("a.ron", "(swarms: [(rate: 7)])");
    folder.save("a.json", frames(500));
    assert!(folder.files.reload(&mut scene));
    assert_eq!((shoot(&scene).get(20, 20), scene[effect].swarms[0].rate), (Color::BLUE, 7.0));
    assert_eq!(
        (scene.image(sheet.frames[0]).unwrap().to_image().get(0, 0), scene.clip(sheet.clips["all"]).unwrap().seconds()),
        (Color::BLUE, 0.5)
    );
    folder.save("a.wgsl", shader("gbra"));
    folder.save("a.png", &png(&Image::filled(16, 8, Color::RED))[..40]);
    assert!(folder.files.reload(&mut scene) && folder.files.error().is_some());
    assert_eq!(shoot(&scene).get(20, 20), Color::GREEN);
}

#[test]
fn a_scene_file_reloads_with_its_names_and_its_camera_stays() {
    let mut folder = Folder::new();
    folder.save("a.png", png(&Image::filled(4, 4, Color::RED)));
    let text = |x: u32| {
        format!(
            r#"(sprites: [(name: "hero", image: "a.png", position: ({x}, 0, 0))], decals: [(image: "a.png")], camera: (follows: "hero"))"#
        )
    };
    let mut scene = overlight::import(&folder.files, folder.save("a.ron", text(1))).unwrap().scene;
    scene.camera.zoom = 5.0;
    folder.save("a.ron", text(2));
    assert!(folder.files.reload(&mut scene));
    let hero = scene.sprite_named("hero").unwrap();
    assert_eq!((scene[hero].position.x, scene.sprites().len(), scene.baked().0.len()), (2.0, 1, 1));
    assert_eq!((scene.camera.zoom, scene.camera.following.unwrap().subject), (5.0, hero.into()));
}

#[test]
fn files_can_be_fetched_as_they_turn_out_to_be_needed_or_loaded_on_a_thread() {
    let (server, text) = crate::scene_files::sample();
    let (server, asked) = (server.with("a.ron", text.as_bytes()), std::cell::RefCell::new(Vec::new()));
    let fetch = async |path: &Path| {
        asked.borrow_mut().push(path.to_owned());
        Ok(server.read(path).ok().map(Vec::from))
    };
    let fetched =
        pollster::block_on(Memory::default().fetching(fetch, |source| overlight::import(source, "a.ron"))).unwrap();
    assert_eq!(asked.borrow().iter().collect::<std::collections::HashSet<_>>().len(), asked.borrow().len());

    let mut loading = Loading::start(move || overlight::import(&server, "a.ron"));
    let loaded = std::iter::repeat_with(|| loading.take()).flatten().next().unwrap().unwrap();
    assert!(loading.take().is_none() && loaded.scene.handles().eq(fetched.scene.handles()));

    let refusal = pollster::block_on(
        Memory::default().fetching(async |_| Err("offline".into()), |source| overlight::import(source, "a.ron")),
    );
    assert_eq!(refusal.unwrap_err().to_string(), "a.ron: cannot fetch it: offline");
}
