//! The widgets that edit one value.

use std::ops::RangeInclusive;

use overlight::{egui, prelude::*};

/// A value that is out of the range stays as it is until it is touched.
pub fn number(ui: &mut egui::Ui, label: &str, value: &mut f32, range: RangeInclusive<f32>) {
    ui.add(egui::Slider::new(value, range).clamping(egui::SliderClamping::Never).text(label));
}

pub fn angle(ui: &mut egui::Ui, label: &str, radians: &mut f32, degrees: RangeInclusive<f32>) {
    let mut shown = radians.to_degrees();
    if ui
        .add(egui::Slider::new(&mut shown, degrees).clamping(egui::SliderClamping::Never).suffix("°").text(label))
        .changed()
    {
        *radians = shown.to_radians();
    }
}

pub fn color(ui: &mut egui::Ui, label: &str, value: &mut Color) {
    let mut bytes = value.to_array();
    ui.horizontal(|ui| {
        if ui.color_edit_button_srgba_unmultiplied(&mut bytes).changed() {
            *value = Color::rgba(bytes[0], bytes[1], bytes[2], bytes[3]);
        }
        ui.label(label);
    });
}

/// A check box, with more under it while it is on.
pub fn optional<T>(
    ui: &mut egui::Ui,
    label: &str,
    value: &mut Option<T>,
    plain: T,
    more: impl FnOnce(&mut egui::Ui, &mut T),
) {
    let mut is_on = value.is_some();
    if ui.checkbox(&mut is_on, label).changed() {
        *value = is_on.then_some(plain);
    }
    if let Some(value) = value {
        ui.indent(label, |ui| more(ui, value));
    }
}

pub fn choice<T: PartialEq>(ui: &mut egui::Ui, value: &mut T, choices: impl IntoIterator<Item = (impl AsRef<str>, T)>) {
    ui.horizontal_wrapped(|ui| {
        for (label, choice) in choices {
            ui.selectable_value(value, choice, label.as_ref());
        }
    });
}

pub fn text(ui: &mut egui::Ui, label: &str, value: &mut String) {
    ui.horizontal(|ui| {
        let label = ui.label(label);
        ui.text_edit_singleline(value).labelled_by(label.id);
    });
}
