use crate::Color;

/// How an actor shows where scenery covers it. A [`Color`] converts to a filled one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize, serde::Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Silhouette {
    /// The colour. A translucent one gives one flat shape, however many parts and actors overlap.
    pub color: Color,
    /// Which of the covered pixels take the colour.
    pub pattern: SilhouettePattern,
}

/// Which of an actor's covered pixels take its silhouette's colour.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize, serde::Serialize)]
pub enum SilhouettePattern {
    /// All of them.
    #[default]
    Fill,
    /// The actor's outermost texels.
    Outline,
    /// The outline, and diagonal lines within it.
    Hatch,
}

impl Silhouette {
    /// The whole covered shape.
    pub const fn fill(color: Color) -> Self {
        Self { color, pattern: SilhouettePattern::Fill }
    }

    /// A line along the actor's edge.
    pub const fn outline(color: Color) -> Self {
        Self { color, pattern: SilhouettePattern::Outline }
    }

    /// The outline, filled with diagonal lines.
    pub const fn hatch(color: Color) -> Self {
        Self { color, pattern: SilhouettePattern::Hatch }
    }
}

impl From<Color> for Silhouette {
    fn from(color: Color) -> Self {
        Self::fill(color)
    }
}

impl Default for Silhouette {
    /// Filled with sky blue.
    fn default() -> Self {
        Self::fill(Color::SKY)
    }
}
