//! What the program calls things.

use overlight::{DebugView, Quality};

pub const DEBUG_VIEWS: [(&str, DebugView); 10] = [
    ("normals", DebugView::Normals),
    ("depth", DebugView::Depth),
    ("lights", DebugView::Lights),
    ("shadows", DebugView::Shadows),
    ("fog", DebugView::Fog),
    ("decals", DebugView::Decals),
    ("push", DebugView::Push),
    ("water", DebugView::Water),
    ("fluid", DebugView::Fluid),
    ("overdraw", DebugView::Overdraw),
];

pub const QUALITIES: [(&str, Quality); 3] =
    [("low", Quality::LOW), ("medium", Quality::MEDIUM), ("high", Quality::HIGH)];
