//! Images, tiles and voxels that are drawn in letters.

use std::collections::BTreeMap;

use glam::{IVec2, UVec2, ivec2, uvec2};

use super::assets::Outcome;

/// Each word is a row.
pub fn size(rows: &str) -> UVec2 {
    let mut rows = rows.split_whitespace().peekable();
    uvec2(rows.peek().map_or(0, |first| first.chars().count()) as u32, rows.count() as u32)
}

/// What a letter stands for. A `.` is nothing, unless the key has it.
pub fn meaning<T: Copy>(letter: char, key: &BTreeMap<char, T>) -> Outcome<Option<T>> {
    match key.get(&letter) {
        None if letter != '.' => {
            Err(format!("`{letter}` stands for nothing; the letters are `.{}`", String::from_iter(key.keys())).into())
        }
        found => Ok(found.copied()),
    }
}

/// Gives `put` each cell that holds something.
pub fn read<T: Copy>(rows: &str, key: &BTreeMap<char, T>, mut put: impl FnMut(IVec2, T)) -> Outcome<()> {
    let width = size(rows).x as usize;
    for (y, row) in (0..).zip(rows.split_whitespace()) {
        if row.chars().count() != width {
            return Err(format!("row {} is not as long as the first; write `.` for an empty cell", y + 1).into());
        }
        for (x, letter) in (0..).zip(row.chars()) {
            let meant = meaning(letter, key).map_err(|cause| format!("in row {}, {cause}", y + 1))?;
            meant.into_iter().for_each(|thing| put(ivec2(x, y), thing));
        }
    }
    Ok(())
}
