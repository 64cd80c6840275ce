use glam::Vec2;
use lyon::math::point;

use crate::Rect;

#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize, serde::Serialize)]
enum Step {
    Move(Vec2),
    Line(Vec2),
    Quadratic([Vec2; 2]),
    Cubic([Vec2; 3]),
    Close,
}

/// Lines and curves, to fill or to stroke. A path with a point that is not finite draws nothing.
///
/// In a file it is a list of `Move((x, y))`, `Line((x, y))`, `Quadratic((control, to))`, `Cubic((first, second, to))`
/// and `Close`.
#[derive(Clone, Debug, Default, PartialEq, serde::Deserialize, serde::Serialize)]
#[serde(transparent)]
#[must_use]
pub struct Path(Vec<Step>);

impl Path {
    /// A path that starts at a point.
    pub fn from(start: impl Into<Vec2>) -> Self {
        Self::default().move_to(start)
    }

    /// Straight lines through the points.
    pub fn through(points: impl IntoIterator<Item = Vec2>) -> Self {
        Self(points.into_iter().map(Step::Line).collect())
    }

    /// Starts another part. Where parts overlap an even number of times, a fill has a hole.
    pub fn move_to(self, to: impl Into<Vec2>) -> Self {
        self.then(Step::Move(to.into()))
    }

    /// A straight line.
    pub fn line_to(self, to: impl Into<Vec2>) -> Self {
        self.then(Step::Line(to.into()))
    }

    /// A quadratic Bézier curve.
    pub fn quadratic_to(self, control: impl Into<Vec2>, to: impl Into<Vec2>) -> Self {
        self.then(Step::Quadratic([control.into(), to.into()]))
    }

    /// A cubic Bézier curve.
    pub fn cubic_to(self, first: impl Into<Vec2>, second: impl Into<Vec2>, to: impl Into<Vec2>) -> Self {
        self.then(Step::Cubic([first.into(), second.into(), to.into()]))
    }

    /// A straight line back to where this part started.
    pub fn close(self) -> Self {
        self.then(Step::Close)
    }

    fn then(mut self, step: Step) -> Self {
        self.0.push(step);
        self
    }

    fn points(&self) -> impl Iterator<Item = Vec2> {
        self.0
            .iter()
            .flat_map(|step| match step {
                Step::Move(to) | Step::Line(to) => std::slice::from_ref(to),
                Step::Quadratic(points) => points,
                Step::Cubic(points) => points,
                Step::Close => &[],
            })
            .copied()
    }

    /// With its bounds, unless its numbers are too wild to tessellate.
    pub(crate) fn to_lyon(&self) -> Option<(lyon::path::Path, Rect)> {
        let mut builder = lyon::path::Path::builder().with_svg();
        let at = |at: Vec2| point(at.x, at.y);
        if !self.points().all(|point| point.abs().cmplt(Vec2::splat(1e9)).all()) {
            return None;
        }
        for step in &self.0 {
            match *step {
                Step::Move(to) => _ = builder.move_to(at(to)),
                Step::Line(to) => _ = builder.line_to(at(to)),
                Step::Quadratic([control, to]) => _ = builder.quadratic_bezier_to(at(control), at(to)),
                Step::Cubic([first, second, to]) => _ = builder.cubic_bezier_to(at(first), at(second), at(to)),
                Step::Close => builder.close(),
            }
        }
        Some((builder.build(), Rect::around(self.points())))
    }
}
