//! Turns tags into clips.

use std::collections::BTreeMap;

use overlight_scene::{Clip, Facing, ImageId};

use super::Tag;

/// In the order of [`Facing::ALL`].
const FACING_NAMES: [&[&str]; 8] = [
    &["e", "east", "right", "side"],
    &["se", "southeast", "downright"],
    &["s", "south", "down", "front"],
    &["sw", "southwest", "downleft"],
    &["w", "west", "left"],
    &["nw", "northwest", "upleft"],
    &["n", "north", "up", "back"],
    &["ne", "northeast", "upright"],
];
const SEPARATORS: [char; 5] = ['_', '-', ' ', '.', '/'];

/// `walk_ne`, `walk-up-right` and `WalkLeft` are all facings of a walk.
fn split_facing(name: &str) -> Option<(&str, Facing)> {
    let starts_word = |&(at, letter): &(usize, char)| {
        name[..at]
            .chars()
            .next_back()
            .is_some_and(|before| SEPARATORS.contains(&before) || before.is_lowercase() && letter.is_uppercase())
    };
    name.char_indices().filter(starts_word).filter(|(at, _)| name.len() - at <= 10).find_map(|(at, _)| {
        let word = name[at..].replace(SEPARATORS, "").to_lowercase();
        let index = FACING_NAMES.iter().position(|names| names.contains(&word.as_str()))?;
        Some((name[..at].trim_end_matches(SEPARATORS), Facing::ALL[index]))
    })
}

/// The frames in the order in which they show. At each turn of a bounce the frame at that end shows once.
fn steps_of(tag: &Tag) -> Vec<usize> {
    let mut run: Vec<_> = if tag.is_reversed { tag.frames.iter().rev().copied().collect() } else { tag.frames.clone() };
    let mut steps = run.clone();
    for _ in 1..if tag.runs == 0 { 1 + u16::from(tag.bounces) } else { tag.runs } {
        if tag.bounces {
            run.reverse();
        }
        steps.extend(&run[usize::from(tag.bounces)..]);
    }
    steps.truncate((steps.len() - usize::from(tag.bounces && tag.runs == 0)).max(1));
    steps
}

/// `frames` have their seconds.
pub fn of(tags: &[Tag], frames: &[(ImageId, f64)]) -> BTreeMap<String, Clip> {
    let clip_of = |tag: &Tag| {
        let clip = Clip::timed(steps_of(tag).into_iter().map(|step| frames[step]));
        if tag.runs > 0 { clip.once() } else { clip }
    };
    let mut families = BTreeMap::<&str, Vec<(Facing, &Tag)>>::new();
    for (tag, (action, facing)) in tags.iter().filter_map(|tag| Some((tag, split_facing(&tag.name)?))) {
        families.entry(action).or_default().push((facing, tag));
    }
    let mut clips = BTreeMap::from([("all".to_owned(), Clip::timed(frames.iter().copied()))]);
    clips.extend(tags.iter().map(|tag| (tag.name.clone(), clip_of(tag))));
    for (action, mut family) in families {
        let has = |wanted: Facing| family.iter().any(|member| member.0 == wanted);
        let is_one_sided = family.iter().any(|member| !has(member.0.mirrored()));
        // A tag with no facing beside its facings is the front view.
        family.splice(..0, tags.iter().find(|tag| tag.name == action).map(|tag| (Facing::South, tag)));
        let Some(longest) = family.iter().map(|member| member.1).max_by_key(|tag| steps_of(tag).len()) else {
            continue;
        };
        let clip = family.iter().fold(clip_of(longest).facing(Facing::South, []), |clip, &(facing, tag)| {
            let steps = steps_of(tag).into_iter().cycle().take(steps_of(longest).len());
            clip.facing(facing, steps.map(|step| frames[step].0))
        });
        clips.insert(action.into(), if is_one_sided { clip.mirrored() } else { clip });
    }
    clips
}
