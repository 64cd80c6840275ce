//! `overlight view`

use overlight::prelude::*;

use crate::{hero::Hero, minimap::Minimap, options::StageOptions, solids, stage::Stage, steering::Steering};

pub fn run(options: &StageOptions) -> anyhow::Result<()> {
    let mut stage = Stage::load(options)?;
    let hero = stage.hero.unwrap_or_else(|| stage.add_hero(options, starting_point(&stage)));
    stage.aim(options);
    let mut scene = stage.scene;
    scene.level_mut().layers.iter_mut().filter(|layer| layer.collision).for_each(|layer| layer.visible = false);
    let keys = if scene.camera.orbit.is_some() {
        scene.background = Color::hex(0x20242e);
        "arrows walk, Ctrl passes walls, Q E R F turn, O changes the lens, wheel zooms"
    } else {
        scene.background = scene.level().background.unwrap_or(Color::BLACK);
        scene.camera.zoom = options.zoom.unwrap_or(if hero.scale > 1.0 { 1.0 } else { 3.0 });
        scene.camera.follow(hero.sprite).offset = vec3(0.0, 0.0, hero.height() / 2.0);
        "arrows walk, Shift runs, Ctrl passes walls, wheel zooms"
    };

    let name = options.file.file_name().unwrap_or_default().to_string_lossy();
    let title = format!("{name} - {keys}, M map - overlight");
    let window = Window { title, size: options.size.unwrap_or(Window::default().size), ..Window::default() };
    let (mut controls, mut minimap) = (Steering::default(), Minimap::default());
    let actors = scene.level().objects().filter_map(|object| object.sprite);
    let people: Vec<_> = [hero.sprite].into_iter().chain(actors).map(Into::into).collect();
    Ok(window.run(scene, |scene, frame| {
        hero.steer(scene, frame);
        controls.apply(scene, frame);
        if frame.pressed(Key::Escape) {
            frame.quit();
        }
        minimap.show(scene, frame, &people).unwrap_or_else(|error| tracing::error!("{error}"));
    })?)
}

/// An object that marks the start, or else the nearest place to the middle with room to walk about.
fn starting_point(stage: &Stage) -> Vec3 {
    let (scene, grid) = (&stage.scene, stage.scene.level().grid);
    if scene.camera.orbit.is_some() {
        return solids::starting_point(scene);
    }
    let marks_start =
        |text: &str| ["start", "spawn", "player", "hero"].iter().any(|word| text.eq_ignore_ascii_case(word));
    if let Some(marker) = scene.level().objects().find(|object| marks_start(&object.name) || marks_start(&object.class))
    {
        return marker.position.extend(0.0);
    }
    let middle = scene.camera.projection.unproject(stage.frame.center().floor());
    let is_free = |cell: IVec2| {
        scene.has_ground(grid.cell_center(cell)) && scene.can_stand(grid.cell_center(cell), Hero::radius_in(scene))
    };
    let ring = |radius: i32| {
        (-radius..=radius).flat_map(move |i| [ivec2(i, radius), ivec2(i, -radius), ivec2(radius, i), ivec2(-radius, i)])
    };
    let has_room = |&cell: &IVec2| (0..2).flat_map(ring).all(|step| is_free(cell + step));
    let cells = || (0..256).flat_map(ring).map(|step| grid.cell_at(middle).saturating_add(step));
    cells().find(has_room).or_else(|| cells().find(|&cell| is_free(cell))).map_or(middle, |cell| grid.cell_center(cell))
}
