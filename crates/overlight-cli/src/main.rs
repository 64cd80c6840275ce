//! The `overlight` program.

#[cfg(not(target_arch = "wasm32"))]
mod commands;

#[cfg(not(target_arch = "wasm32"))]
fn main() -> std::process::ExitCode {
    commands::run()
}

/// A browser has only the showcase.
#[cfg(target_arch = "wasm32")]
fn main() -> overlight::Result<()> {
    use overlight_cli::showcase::Showcase;
    let (scene, mut showcase) = Showcase::build()?;
    Showcase::window().run(scene, move |scene, frame| showcase.update(scene, frame))
}
