//! What is different in a browser, where nothing can be waited for and a page takes the place of a terminal.

use winit::{
    application::ApplicationHandler,
    event_loop::EventLoop,
    platform::web::{EventLoopExtWebSys, WindowAttributesExtWebSys},
    window::WindowAttributes,
};

/// What a game's update must be: in a browser it outlives the call that starts it.
pub trait Lasting: 'static {}
impl<T: 'static> Lasting for T {}

pub type AnyGame<'a> = Box<dyn super::game::Game>;

pub fn start(event_loop: EventLoop<()>, app: impl ApplicationHandler + Lasting) -> crate::Result<()> {
    event_loop.spawn_app(app);
    Ok(())
}

pub fn spawn(work: impl Future<Output = ()> + 'static) {
    wasm_bindgen_futures::spawn_local(work);
}

/// The canvas is added to the page, whose style says how large it is.
pub fn placed(attributes: WindowAttributes) -> WindowAttributes {
    let mut attributes = attributes.with_append(true);
    attributes.inner_size = None;
    attributes
}

pub fn warn(message: &str) {
    web_sys::console::error_1(&message.into());
}

/// There is no caller left to return an error to, so it takes the page's place.
pub fn end_with(error: &crate::Error) {
    let message = match error {
        crate::Error::Render(crate::RenderError::NoAdapter(_)) => {
            "This page needs WebGPU, which this browser does not offer. Try a current Chrome, Edge, Firefox or Safari, \
             and open the page over HTTPS or from localhost."
                .into()
        }
        other => other.to_string(),
    };
    warn(&message);
    if let Some(body) = web_sys::window().and_then(|window| window.document()?.body()) {
        body.set_inner_text(&message);
    }
}
