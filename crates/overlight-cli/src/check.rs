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
        writeln!(out, "tileset `{}`: {}", tileset.name, counted(tileset.tiles.len(), "tile"))?;
    }
    // Where LDtk stacks tiles in a cell, one of its layers becomes several.
    let are_one = |(_, a): &(_, &Layer), (_, b): &(_, &Layer)| {
        kind == FileKind::Ldtk && a.tiles().and(b.tiles()).is_some() && heading(a) == heading(b)
    };
    for stack in level.layers.iter().enumerate().collect::<Vec<_>>().chunk_by(are_one) {
        let (indices, layers): (Vec<_>, Vec<_>) = stack.iter().copied().unzip();
        let [path, traits] = heading(layers[0]);
        writeln!(out, "layer `{path}`: {}{traits}", content(&layers))?;
        for ((stance, is_guessed), count) in tally(indices.into_iter().flat_map(|index| stances(&scene, index))) {
            writeln!(out, "  {count} {stance}{}", if is_guessed { " (guessed)" } else { "" })?;
        }
    }
    if scene.camera.orbit.is_none() && !scene.models().is_empty() {
        writeln!(out, "{}", solids(&scene))?;
    }
    let counts = [
        (scene.sprites().len(), "sprite"),
        (scene.decals().count() + scene.baked().0.len(), "decal"),
        (scene.waters().len(), "water"),
        (scene.live_images().count(), "live image"),
        (scene.canvas().strokes().len(), "stroke"),
    ];
    for (count, thing) in counts.into_iter().filter(|&(count, _)| count > 0 && kind != FileKind::Sheet) {
        writeln!(out, "{}", counted(count, thing))?;
    }
    if scene.lights().len() + scene.blockers().len() > 0 {
        writeln!(out, "{}, {}", counted(scene.lights().len(), "light"), counted(scene.blockers().len(), "blocker"))?;
    }
    for (effect, uses) in tally(scene.emitters().map(|(_, emitter)| emitter.effect)) {
        let (swarms, last_birth) = (scene[effect].swarms.len(), scene[effect].last_birth());
        let lasts = match last_birth + scene[effect].afterlife() {
            f32::INFINITY => "without end".into(),
            seconds => format!("for {seconds:.2} s"),
        };
        writeln!(out, "effect: {}, {lasts}, from {}", counted(swarms, "swarm"), counted(uses, "emitter"))?;
    }
    if scene.fog.enabled {
        writeln!(out, "fog of war, with {}", counted(scene.eyes().len(), "eye"))?;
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
    Ok([counted(sheet.frames.len(), "frame") + "\n"].into_iter().chain(clips).chain(images).collect())
}

fn solids(scene: &Scene) -> String {
    let [wide, deep, high] =
        scene.bounds_of_models().size().max(Vec3::ZERO).to_array().map(|side| (side * 100.0).round() / 100.0);
    let mut lines =
        vec![format!("{}, {wide} wide, {deep} deep and {high} high", counted(scene.models().len(), "model"))];
    for (solid, uses) in tally(scene.models().iter().map(|(_, model)| model.solid)) {
        match solid {
            Solid::Voxels(voxels) => lines.push(counted(scene[voxels].count(), "voxel")),
            Solid::Mesh(mesh) => {
                let parts = scene[mesh].parts();
                let triangles: usize = parts.iter().map(|part| part.indices.len() / 3).sum();
                let (triangles, coats) = (counted(triangles, "triangle"), counted(parts.len(), "coat"));
                lines.push(format!("mesh: {triangles} in {coats}, shown {}", counted(uses, "time")));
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

/// Its path, and what else there is to say of it.
fn heading(layer: &Layer) -> [String; 2] {
    let path: Vec<_> = layer.groups.iter().map(|group| group.name.as_str()).chain([layer.name.as_str()]).collect();
    let traits = [(!layer.visible, ", hidden"), (layer.collision, ", collision")];
    [path.join("/"), traits.map(|(applies, text)| if applies { text } else { "" }).concat()]
}

/// Of one layer, or of a stack of layers of tiles.
fn content(stack: &[&Layer]) -> String {
    match &stack[0].content {
        Content::Tiles(_) => counted(stack.iter().filter_map(|it| Some(it.tiles()?.iter().count())).sum(), "tile"),
        Content::Backdrop(backdrop) => if backdrop.is_some() { "an image" } else { "no image" }.into(),
        Content::Objects { objects, .. } => {
            let classes = tally(objects.iter().map(|object| object.class.as_str()).filter(|class| !class.is_empty()));
            let classes: Vec<_> = classes.iter().map(|(class, count)| format!("{count} `{class}`")).collect();
            let classes = if classes.is_empty() { String::new() } else { format!(" ({})", classes.join(", ")) };
            counted(objects.len(), "object") + &classes
        }
    }
}

/// Each tile's or object's, and whether it is a guess.
fn stances(scene: &Scene, layer: usize) -> Vec<(StanceKind, bool)> {
    let art = scene.layer_art(layer, scene.level().frame());
    art.placed.iter().map(|placed| &art.pieces[placed.piece]).map(|piece| (piece.stance, piece.is_guessed)).collect()
}

fn counted(count: usize, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}

fn tally<T: Ord>(things: impl Iterator<Item = T>) -> BTreeMap<T, usize> {
    things.fold(BTreeMap::new(), |mut counts, thing| {
        *counts.entry(thing).or_default() += 1;
        counts
    })
}
