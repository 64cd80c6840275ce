//! What a frame cost.

use overlight::{Stats, egui};

pub fn show(ui: &mut egui::Ui, stats: &Stats) {
    let frame_ms = 1000.0 * ui.input(|input| input.unstable_dt);
    let counts = [
        ("Frame", format!("{frame_ms:.1} ms")),
        ("Passes", stats.passes.to_string()),
        ("Draws", stats.draws.to_string()),
        ("State changes", stats.state_changes.to_string()),
        ("Uploaded", format!("{:.1} kB", stats.uploaded_bytes as f64 / 1e3)),
        ("Held on the GPU", format!("{:.1} MB", stats.gpu_bytes as f64 / 1e6)),
        ("Traced lights", stats.traced_lights.to_string()),
        ("Particles", format!("{} ({} dropped)", stats.particles, stats.dropped_particles)),
    ];
    let times = stats.pass_times.iter().map(|pass| (pass.name.as_str(), format!("{:.2} ms", pass.milliseconds)));
    egui::Grid::new("counters").striped(true).show(ui, |ui| {
        for (name, value) in counts.into_iter().chain(times) {
            ui.label(name);
            ui.monospace(value);
            ui.end_row();
        }
    });
    if stats.pass_times.is_empty() {
        ui.weak("This adapter does not time its passes.");
    }
}
