//! Remembers what the stances of tiles have taken from their neighbours. Views gather their art again and again as
//! they move, and finding a mosaic's foot is most of that work.

use glam::IVec2;
use rustc_hash::FxHashMap;

use super::{
    mosaic::{MOST_ROWS, Mosaics, Stone},
    tile_map::{CELLS_IN_CHUNK, ChunkKey, locate},
};

/// What of the cells around a tile its stance depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Reliance {
    /// Where its mosaic stands.
    Foot,
    /// Where the picture that it was cut from ends.
    SheetFoot,
    /// Whether it stops walkers.
    Solidity,
}

/// Two cells of a layer with the same tile and the same situation stand alike.
pub(crate) type Situation = u8;

/// A layer, what was asked of it, and the answers in one chunk. Zero is unknown.
type Answers = ((usize, Reliance), [Situation; CELLS_IN_CHUNK]);

#[derive(Clone, Debug, Default)]
pub(crate) struct Situations(FxHashMap<ChunkKey, Vec<Answers>>);

impl Situations {
    #[inline]
    pub fn of(&mut self, mosaics: &Mosaics<'_>, stone: Stone, reliance: Reliance) -> Situation {
        let (chunk, index) = locate(stone.cell);
        let (layers, key) = (self.0.entry(chunk).or_default(), (stone.layer, reliance));
        let layer = layers.iter().position(|it| it.0 == key).unwrap_or_else(|| {
            layers.push((key, [0; _]));
            layers.len() - 1
        });
        let known = &mut layers[layer].1[index];
        if *known == 0 {
            *known = match reliance {
                Reliance::Foot => {
                    mosaics.foot(stone).map_or(1, |foot| 2 + (foot.rows + foot.doorway * MOST_ROWS) as u8)
                }
                Reliance::SheetFoot => 1 + mosaics.rows_to_sheet_foot(stone) as u8,
                Reliance::Solidity => 1 + u8::from(mosaics.is_solid(stone)),
            };
        }
        *known
    }

    /// Forgets the cells from `min` to `max`, and some more.
    pub fn forget(&mut self, [min, max]: [IVec2; 2]) {
        let ((top, left), (bottom, right)) = (locate(min).0, locate(max).0);
        if (bottom.abs_diff(top) as usize + 1).saturating_mul(right.abs_diff(left) as usize + 1) > self.0.len() {
            return self.0.retain(|(y, x), _| !(top..=bottom).contains(y) || !(left..=right).contains(x));
        }
        (top..=bottom).for_each(|y| (left..=right).for_each(|x| _ = self.0.remove(&(y, x))));
    }
}
