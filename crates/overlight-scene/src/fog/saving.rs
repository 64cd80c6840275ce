//! What is explored, as bytes. docs/fog.md gives the format.

use std::{collections::BTreeMap, sync::Arc};

use glam::ivec2;

use super::{
    Explored, ExploredTile, Team,
    explored::{FULL, Rows},
};
use crate::{Revision, Scene, SceneError};

const MAGIC: &[u8; 4] = b"OLFG";
const VERSION: u32 = 1;

fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    let (taken, rest) = bytes.split_first_chunk()?;
    *bytes = rest;
    Some(*taken)
}

fn read_teams(mut bytes: &[u8]) -> Option<BTreeMap<Team, Explored>> {
    let (bytes, mut teams) = (&mut bytes, BTreeMap::new());
    while !bytes.is_empty() {
        let (team, grain) = (Team(u32::from_le_bytes(take(bytes)?)), f32::from_le_bytes(take(bytes)?));
        let mut explored = Explored::new(Some(grain).filter(|grain| (1e-4..=1e4).contains(grain))?);
        for _ in 0..u32::from_le_bytes(take(bytes)?) {
            let at = ivec2(i32::from_le_bytes(take(bytes)?), i32::from_le_bytes(take(bytes)?));
            let rows = match take(bytes)? {
                [0] => Arc::new(bytemuck::cast::<[u8; 512], Rows>(take(bytes)?).map(u64::from_le)),
                [1] => FULL.clone(),
                _ => return None,
            };
            explored.tiles.insert(at, ExploredTile { rows, revision: Revision::fresh() });
        }
        teams.insert(team, explored);
    }
    Some(teams)
}

impl Scene {
    /// All that every team has explored, with what it sees now.
    pub fn save_explored(&self) -> Vec<u8> {
        let mut bytes = [*MAGIC, VERSION.to_le_bytes()].concat();
        for (team, explored) in self.with_sight_recorded(self.explored.clone()) {
            bytes.extend(
                [team.0.to_le_bytes(), explored.grain.to_le_bytes(), (explored.tiles.len() as u32).to_le_bytes()]
                    .as_flattened(),
            );
            let mut tiles: Vec<_> = explored.tiles().collect();
            tiles.sort_by_key(|(at, _)| (at.y, at.x));
            for (at, tile) in tiles {
                bytes.extend(at.to_array().map(i32::to_le_bytes).as_flattened());
                bytes.push((tile.rows == *FULL).into());
                bytes.extend(tile.rows.iter().filter(|_| tile.rows != *FULL).flat_map(|row| row.to_le_bytes()));
            }
        }
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// Replaces what every team has explored with what [`Self::save_explored`] gave, and drops what they remember. On
    /// an error nothing changes.
    pub fn load_explored(&mut self, bytes: &[u8]) -> Result<(), SceneError> {
        let mut rest = bytes;
        if take(&mut rest) != Some(*MAGIC) {
            return Err(SceneError::NotAFogSave);
        }
        let version = u32::from_le_bytes(take(&mut rest).ok_or(SceneError::DamagedFogSave)?);
        if version > VERSION {
            return Err(SceneError::NewerFogSave { version, known: VERSION });
        }
        let (teams, sum) = rest.split_last_chunk().ok_or(SceneError::DamagedFogSave)?;
        let is_whole = crc32fast::hash(&bytes[..bytes.len() - 4]) == u32::from_le_bytes(*sum);
        let teams = is_whole.then(|| read_teams(teams)).flatten().ok_or(SceneError::DamagedFogSave)?;
        std::mem::replace(&mut self.explored, teams).into_keys().for_each(|team| self.forget_memories(team));
        Ok(())
    }
}
