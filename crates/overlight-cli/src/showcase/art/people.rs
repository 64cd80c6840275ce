//! Those who walk, hop and swim.

use overlight::prelude::*;

use super::paint::{AUTUMN, CLAY, INK, LEAF, PINE, PLASTER, Ramp, SLATE, STONE, STRAW, Sheet, WATER, WOOD, roundness};

pub struct Outfit {
    hair: Ramp,
    coat: Ramp,
    skin: [u32; 2],
}

pub const HERO: Outfit = Outfit { hair: AUTUMN, coat: WATER, skin: [0xdc9c7c, 0xf7cfa6] };
pub const VILLAGERS: [Outfit; 4] = [
    Outfit { hair: WOOD, coat: CLAY, skin: [0xdc9c7c, 0xf7cfa6] },
    Outfit { hair: STRAW, coat: LEAF, skin: [0xdc9c7c, 0xf7cfa6] },
    Outfit { hair: SLATE, coat: STRAW, skin: [0x8a563f, 0xb57c56] },
    Outfit { hair: STONE, coat: PLASTER, skin: [0xb57c56, 0xdba678] },
];

pub const COMPANIONS: [Outfit; 3] = [
    Outfit { hair: STONE, coat: SLATE, skin: [0xdc9c7c, 0xf7cfa6] },
    Outfit { hair: CLAY, coat: PINE, skin: [0xb57c56, 0xdba678] },
    Outfit { hair: WOOD, coat: AUTUMN, skin: [0x8a563f, 0xb57c56] },
];

type Rows<const N: usize> = [&'static str; N];

#[rustfmt::skip]
const FRONT: Rows<17> = [
    "              ",
    "    hHHHhh    ",
    "   hHHHhhhh   ",
    "  hHHhhhhhhg  ",
    "  hhhhhhhhhg  ",
    "  hhgsshhsgg  ",
    "  hgSSSSsSsg  ",
    "  gSSkSSkSsg  ",
    "   SSkSSkSs   ",
    "    sSSSSs    ",
    "   ccrrrrcb   ",
    "  cCCCrrccbb  ",
    "  cbCCCrcbcb  ",
    "  cbCCcccbcb  ",
    "  SswwyywwSs  ",
    "    cCcccb    ",
    "    cccbbb    ",
];

#[rustfmt::skip]
const BACK: Rows<17> = [
    "              ",
    "    hHHHhh    ",
    "   hHHHhhhh   ",
    "  hHHhhhhhhg  ",
    "  hHhhhhhhhg  ",
    "  hhhhhhhhgg  ",
    "  hhhhghhggg  ",
    "  ghghghgggg  ",
    "   gggggggg   ",
    "    sggggs    ",
    "   ccrrrrcb   ",
    "  cCCCCcccbb  ",
    "  cbCCcccbcb  ",
    "  cbCccccbcb  ",
    "  SswwwwwwSs  ",
    "    cCcccb    ",
    "    cccbbb    ",
];

#[rustfmt::skip]
const SIDE: Rows<17> = [
    "              ",
    "    hHHHhh    ",
    "   hHHHhhhh   ",
    "  hHHhhhhhhh  ",
    "  hhhhhhhhhg  ",
    "  hhhhhgsshg  ",
    "  hhhggSSSS   ",
    "  ghgSsSSkS   ",
    "   ggsSSSkS   ",
    "    gsSSSS    ",
    "   rrrrrrr    ",
    "   rcCCccb    ",
    "    cbCCbb    ",
    "    cbCcbb    ",
    "    wwSswy    ",
    "    cCcccb    ",
    "    cccbbb    ",
];

/// Standing, and the two strides.
#[rustfmt::skip]
const LEGS: [Rows<5>; 3] = [
    ["    tt  tt    ", "    tt  tt    ", "    ww  ww    ", "    ww  ww    ", "              "],
    ["    tt  tt    ", "    tt  ww    ", "    ww  ww    ", "    ww        ", "              "],
    ["    tt  tt    ", "    ww  tt    ", "    ww  ww    ", "        ww    ", "              "],
];

#[rustfmt::skip]
const SIDE_LEGS: [Rows<5>; 3] = [
    ["     tttt     ", "     tttt     ", "     www      ", "     wwww     ", "              "],
    ["    ttttt     ", "   wtt  tt    ", "   ww   ww    ", "        www   ", "              "],
    ["     ttttt    ", "    tt  tww   ", "    ww   ww   ", "    www       ", "              "],
];

impl Outfit {
    fn paint(&self, body: Rows<17>, legs: Rows<5>) -> Image {
        let key = [
            ('H', self.hair.shade(3)),
            ('h', self.hair.shade(2)),
            ('g', self.hair.shade(1)),
            ('S', Color::hex(self.skin[1])),
            ('s', Color::hex(self.skin[0])),
            ('C', self.coat.shade(3)),
            ('c', self.coat.shade(2)),
            ('b', self.coat.shade(1)),
            ('r', PLASTER.shade(4)),
            ('t', SLATE.shade(1)),
            ('w', WOOD.shade(1)),
            ('y', STRAW.shade(3)),
            ('k', INK),
        ];
        Sheet::of_letters(&[&body[..], &legs[..]].concat(), &key).outlined(INK).0
    }
}

/// A person's clips.
#[derive(Clone, Copy)]
pub struct Gait {
    pub still: ImageId,
    stand: ClipId,
    walk: ClipId,
}

impl Gait {
    pub fn add(scene: &mut Scene, outfit: &Outfit) -> Self {
        let [front, back, side] = [(FRONT, LEGS), (BACK, LEGS), (SIDE, SIDE_LEGS)]
            .map(|(body, poses)| poses.map(|legs| scene.add(outfit.paint(body, legs))));
        let mut clip = |poses: &[usize]| {
            let frames = |images: [ImageId; 3]| poses.iter().map(move |&pose| images[pose]);
            scene.add(
                Clip::new(frames(front), 8.0)
                    .facing(Facing::North, frames(back))
                    .facing(Facing::East, frames(side))
                    .mirrored(),
            )
        };
        Self { still: front[0], stand: clip(&[0]), walk: clip(&[1, 0, 2, 0]) }
    }

    /// Shows a walk in a direction, or a stand if that is zero.
    pub fn show(&self, scene: &mut Scene, sprite: SpriteId, direction: Vec3) {
        scene.face(sprite, direction);
        scene.play(sprite, if direction == Vec3::ZERO { self.stand } else { self.walk });
    }
}

#[rustfmt::skip]
pub fn straw_hat() -> Image {
    let rows = [
        "                ",
        "     YYYyyy     ",
        "    YYyyyyyo    ",
        "    rrrrrrrr    ",
        " YYYYYyyyyyyyoo ",
        "  yyyooooooooo  ",
        "                ",
    ];
    Sheet::of_letters(&rows, &[('Y', STRAW.shade(4)), ('y', STRAW.shade(3)), ('o', STRAW.shade(2)), ('r', CLAY.shade(2))]).outlined(INK).0
}

/// `squash` runs from -1, stretched, to 1, flattened.
pub fn slime(squash: f32) -> Image {
    let (mut sheet, radii) = (Sheet::new(20, 16), vec2(6.5 + 1.5 * squash, 5.5 - 1.2 * squash));
    let jelly = Ramp([0x4a2456, 0x77307a, 0xa8459a, 0xd672b4, 0xfbc3e0]);
    let middle = vec2(10.0, 16.0 - radii.y);
    sheet.ellipse(
        middle,
        radii,
        |offset, at| if at.y < 15 { jelly.at(1.7 + 2.0 * roundness(offset)) } else { Color::CLEAR },
    );
    for x in [7, 12] {
        sheet.rect([x, middle.y as i32 - 1, 1, 2], INK);
    }
    sheet.outlined(INK).0
}

#[rustfmt::skip]
pub fn duck(bob: usize) -> Image {
    let rows = [
        "            ",
        "            ",
        "      WW    ",
        "     WWkoo  ",
        " W   WWw    ",
        " WWWWWWw    ",
        " wWwwWWWw   ",
        "  wwwwww    ",
        "            ",
    ];
    let key = [('W', PLASTER.shade(4)), ('w', PLASTER.shade(2)), ('o', AUTUMN.shade(3)), ('k', INK)];
    Sheet::of_letters(&rows[1 - bob..9 - bob], &key).outlined(WATER.shade(0)).0
}
