use bytemuck::{Pod, Zeroable};
use glam::{Vec2, vec2};
use lyon::tessellation::{
    BuffersBuilder, FillOptions, FillTessellator, FillVertex, LineCap, LineJoin, StrokeOptions, StrokeTessellator,
    StrokeVertex, VertexBuffers,
};

use super::{Path, Vertex, VertexFormat};
use crate::Rect;

/// A path cut into triangles, with a soft rim one pixel wide at any zoom. Keep one to draw it again cheaply.
#[derive(Clone, Debug, Default)]
pub struct Figure {
    pub(super) vertices: Vec<FigureVertex>,
    pub(super) indices: Vec<u32>,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub(super) struct FigureVertex {
    position: Vec2,
    uv: Vec2,
    /// The shader moves the vertex half a pixel along this.
    push: Vec2,
    coverage: f32,
}

impl Vertex for FigureVertex {
    const FORMAT: VertexFormat = VertexFormat::new().position().uv().feather();
}

/// Curves are true to this share of the figure's size.
const TOLERANCE: f32 = 1.0 / 2000.0;

impl Path {
    fn filled(&self) -> Option<VertexBuffers<Vec2, u32>> {
        let (path, bounds) = self.to_lyon().filter(|(_, bounds)| !bounds.is_empty())?;
        let (mut mesh, options) = (VertexBuffers::new(), FillOptions::tolerance(bounds.size().length() * TOLERANCE));
        let mut builder =
            BuffersBuilder::new(&mut mesh, |vertex: FillVertex<'_>| Vec2::from(vertex.position().to_array()));
        FillTessellator::new().tessellate_path(&path, &options, &mut builder).ok()?;
        Some(mesh)
    }

    /// What it encloses.
    pub(crate) fn triangles(&self) -> Vec<[Vec2; 3]> {
        let mesh = self.filled().unwrap_or_default();
        mesh.indices.as_chunks().0.iter().map(|corners| corners.map(|index| mesh.vertices[index as usize])).collect()
    }
}

impl Figure {
    /// What the path encloses.
    pub fn fill(path: &Path) -> Self {
        path.filled().map_or(Self::default(), Self::feathered)
    }

    /// A line of this width along the path, with round ends and corners.
    pub fn stroke(path: &Path, width: f32) -> Self {
        let Some((path, bounds)) = path.to_lyon().filter(|_| width > 0.0 && width < 1e9) else {
            return Self::default();
        };
        let size = bounds.size().max(Vec2::ZERO).length() + width;
        let tolerance = (size * TOLERANCE).min(width / 16.0).max(size * TOLERANCE / 64.0);
        let options = StrokeOptions::tolerance(tolerance)
            .with_line_width(width)
            .with_line_cap(LineCap::Round)
            .with_line_join(LineJoin::Round);
        let mut mesh = VertexBuffers::new();
        let mut builder =
            BuffersBuilder::new(&mut mesh, |vertex: StrokeVertex<'_, '_>| Vec2::from(vertex.position().to_array()));
        StrokeTessellator::new()
            .tessellate_path(&path, &options, &mut builder)
            .map_or(Self::default(), |()| Self::feathered(mesh))
    }

    /// Adds a strip along each edge that only one triangle has.
    fn feathered(VertexBuffers { vertices: points, mut indices }: VertexBuffers<Vec2, u32>) -> Self {
        let mut edges: Vec<_> = indices
            .as_chunks()
            .0
            .iter()
            .flat_map(|&[a, b, c]| [[a, b, c], [b, c, a], [c, a, b]])
            .map(|[a, b, c]| [a.min(b), a.max(b), c])
            .collect();
        edges.sort_unstable();
        let rim: Vec<_> = edges
            .chunk_by(|a, b| a[..2] == b[..2])
            .filter(|uses| uses.len() == 1)
            .map(|uses| uses[0].map(|index| index as usize))
            .collect();

        let mut normal_sums = vec![Vec2::ZERO; points.len()];
        for &[a, b, inside] in &rim {
            let across = (points[b] - points[a]).perp().normalize_or_zero();
            let outwards = if across.dot(points[inside] - points[a]) > 0.0 { -across } else { across };
            normal_sums[a] += outwards;
            normal_sums[b] += outwards;
        }
        let bounds = Rect::around(points.iter().copied());
        let vertex = |index: usize, side: f32| {
            // A mitre, cut short at sharp corners.
            let mitre = normal_sums[index] * 2.0 / normal_sums[index].length_squared().max(1.0);
            let uv = (points[index] - bounds.min) / bounds.size().max(vec2(1e-20, 1e-20));
            FigureVertex { position: points[index], uv, push: mitre * side, coverage: 0.5 - 0.5 * side }
        };
        let vertices =
            [-1.0, 1.0].into_iter().flat_map(|side| (0..points.len()).map(move |index| vertex(index, side))).collect();
        let outer = points.len();
        indices.extend(
            rim.iter().flat_map(|&[a, b, _]| [a, b, outer + a, outer + a, b, outer + b]).map(|index| index as u32),
        );
        Self { vertices, indices }
    }
}
