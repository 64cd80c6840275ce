#import overlight::surface::{Fragment, Surface, surface_of}

// The surface function of every built-in technique.
fn surface(fragment: Fragment) -> Surface {
    return surface_of(fragment.color);
}
