//! `overlight check`

use std::{collections::BTreeMap, io::Write, path::Path};

use overlight::{
    FileKind, FileSystem, Imported, Solid,
    level::{Content, GridShape},
    prelude::*,
};

pub fn run(file: &Path, level: Option<&str>) -> anyhow::Result<()> {
    let Imported { scene, notes } = overlight::import_level(&FileSystem, file, level)?;
    let (level, mut out) = (scene.level(), std::io::stdout().lock());
    let (size, cell) = (level.frame().size(), level.grid.cell_size);
    match scene.camera.orbit {
        Some(_) => write!(out, "{}: {}", file.display(), solids(&scene))?,
        None => write!(out, "{}: {}x{} px", file.display(), size.x, size.y)?,
    }
    if !level.layers.is_empty() {
        let shape = match level.grid.shape {
            GridShape::Orthogonal { skew: Vec2::ZERO, .. } => "orthogonal",
            GridShape::Orthogonal { .. } => "oblique",
            GridShape::Isometric => "isometric",
            GridShape::Staggered(_) => "staggered",
            GridShape::Hexagonal { .. } => "hexagonal",
        };
        write!(out, ", {shape}, cells of {}x{} px", cell.x, cell.y)?;
    }
    writeln!(out)?;
    let kind = FileKind::of(&FileSystem, file)?;
    if kind == FileKind::Sheet {
        write!(out, "{}", sheet(file)?)?;
    }
    for own in level.objects().filter(|object| object.is("level")) {
        writeln!(
            out,
            "level `{}`: {}x{} px at {}, {}",
            own.name, own.size.x, own.size.y, own.position.x, own.position.y
        )?;
    }
    for tileset in &level.tilesets {
        writeln!(out, "tileset `{}`: {} tiles", tileset.name, tileset.tiles.len())?;
    }
    for (index, layer) in level.layers.iter().enumerate() {
        let path: Vec<_> = layer.groups.iter().map(|group| group.name.as_str()).chain([layer.name.as_str()]).collect();
        let traits = [(!layer.visible, ", hidden"), (layer.collision, ", collision")]
            .map(|(applies, text)| if applies { text } else { "" });
        writeln!(out, "layer `{}`: {}{}", path.join("/"), content(layer), traits.concat())?;
        for ((stance, is_guessed), count) in stances(&scene, index) {
            writeln!(out, "  {count} {stance}{}", if is_guessed { " (guessed)" } else { "" })?;
        }
    }
    if scene.camera.orbit.is_none() && !scene.models().is_empty() {
        writeln!(out, "{}", solids(&scene))?;
    }
    let counts = [
        (scene.sprites().len(), "sprites"),
        (scene.decals().count() + scene.baked().0.len(), "decals"),
        (scene.waters().len(), "bodies of water"),
        (scene.live_images().count(), "live images"),
        (scene.canvas().strokes().len(), "strokes"),
    ];
    for (count, things) in counts.into_iter().filter(|&(count, _)| count > 0 && kind != FileKind::Sheet) {
        writeln!(out, "{count} {things}")?;
    }
    if scene.lights().len() + scene.blockers().len() > 0 {
        writeln!(out, "{} lights, {} blockers", scene.lights().len(), scene.blockers().len())?;
    }
    for (effect, uses) in tally(scene.emitters().map(|(_, emitter)| emitter.effect)) {
        let (swarms, last_birth) = (scene[effect].swarms.len(), scene[effect].last_birth());
        let lasts = match last_birth + scene[effect].afterlife() {
            f32::INFINITY => "without end".into(),
            seconds => format!("for {seconds:.2} s"),
        };
        writeln!(out, "effect: {swarms} swarms, {lasts}, from {uses} emitters")?;
    }
    if scene.fog.enabled {
        writeln!(out, "fog of war, with {} eyes", scene.eyes().len())?;
    }
    for note in notes {
        writeln!(out, "note: {note}")?;
    }
    Ok(())
}

fn sheet(file: &Path) -> anyhow::Result<String> {
    let mut scene = Scene::new();
    // The notes are printed with the rest.
    let sheet = tracing::subscriber::with_default(tracing::subscriber::NoSubscriber::new(), || scene.load_sheet(file))?;
    if sheet.frames.len() == 1 && sheet.images.is_empty() {
        return Ok(String::new());
    }
    let clips = sheet
        .clips
        .iter()
        .filter_map(|(name, &clip)| Some(format!("clip `{name}`: {:.2} s\n", scene.clip(clip)?.seconds())));
    let images = sheet.images.iter().map(|(name, &image)| {
        let size = scene.size_of(image.into());
        format!("image `{name}`: {}x{} px\n", size.x, size.y)
    });
    Ok([format!("{} frames\n", sheet.frames.len())].into_iter().chain(clips).chain(images).collect())
}

fn solids(scene: &Scene) -> String {
    let [wide, deep, high] =
        scene.bounds_of_models().size().max(Vec3::ZERO).to_array().map(|side| (side * 100.0).round() / 100.0);
    let mut lines = vec![format!("{} models, {wide} wide, {deep} deep and {high} high", scene.models().len())];
    for (solid, uses) in tally(scene.models().iter().map(|(_, model)| model.solid)) {
        match solid {
            Solid::Voxels(voxels) => lines.push(format!("{} voxels", scene[voxels].count())),
            Solid::Mesh(mesh) => {
                let parts = scene[mesh].parts();
                let triangles: usize = parts.iter().map(|part| part.indices.len() / 3).sum();
                lines.push(format!("mesh: {triangles} triangles in {} coats, shown {uses} times", parts.len()));
                if let Some(rig) = scene[mesh].rig() {
                    lines.push(format!(
                        "  bones: {}",
                        rig.bones.iter().map(|bone| &*bone.name).collect::<Vec<_>>().join(", ")
                    ));
                    lines.extend(
                        rig.animations.iter().map(|it| format!("  animation `{}`: {:.2} s", it.name, it.seconds)),
                    );
                }
            }
        }
    }
    lines.join("\n")
}

fn content(layer: &Layer) -> String {
    match &layer.content {
        Content::Tiles(tiles) => format!("{} tiles", tiles.iter().count()),
        Content::Backdrop(backdrop) => if backdrop.is_some() { "an image" } else { "no image" }.into(),
        Content::Objects { objects, .. } => {
            let classes = tally(objects.iter().map(|object| object.class.as_str()).filter(|class| !class.is_empty()));
            let classes: Vec<_> = classes.iter().map(|(class, count)| format!("{count} `{class}`")).collect();
            format!(
                "{} objects{}",
                objects.len(),
                if classes.is_empty() { String::new() } else { format!(" ({})", classes.join(", ")) }
            )
        }
    }
}

fn stances(scene: &Scene, layer: usize) -> BTreeMap<(StanceKind, bool), usize> {
    let art = scene.layer_art(layer, scene.level().frame());
    tally(art.placed.iter().map(|placed| &art.pieces[placed.piece]).map(|piece| (piece.stance, piece.is_guessed)))
}

fn tally<T: Ord>(things: impl Iterator<Item = T>) -> BTreeMap<T, usize> {
    things.fold(BTreeMap::new(), |mut counts, thing| {
        *counts.entry(thing).or_default() += 1;
        counts
    })
}
