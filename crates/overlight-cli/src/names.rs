//! What the program calls things.

use overlight::DebugView;

pub const DEBUG_VIEWS: [(&str, DebugView); 9] = [
    ("normals", DebugView::Normals),
    ("depth", DebugView::Depth),
    ("lights", DebugView::Lights),
    ("shadows", DebugView::Shadows),
    ("fog", DebugView::Fog),
    ("decals", DebugView::Decals),
    ("push", DebugView::Push),
    ("water", DebugView::Water),
    ("fluid", DebugView::Fluid),
];
