#define_import_path overlight::name

// A name is an index, the kind of list that it is into, and a height that decides about silhouettes: an actor's
// own, or the greatest that shows through anything else.

const LEVEL: u32 = 1u;
const SPRITE: u32 = 2u;
const MODEL: u32 = 3u;
const CAP: u32 = 4u;
const MIRROR: u32 = 5u;

fn name_of(kind: u32, index: u32, reveals_up_to: u32, mark: vec2u) -> u32 {
#ifdef NAMES_ACTORS
    let stature = mark.y >> 23u;
#else
    let stature = reveals_up_to;
#endif
    return index | (kind << 22u) | ((stature & 63u) << 25u);
}

// It names nothing, but silhouettes still show through it.
fn withheld(name: u32) -> u32 {
    return name & (63u << 25u);
}
