//! The fixed-function state of a key's pipeline.

use overlight_scene::DebugView;
use wgpu::{BlendComponent, BlendFactor, BlendState};

use super::{Geometry, Key, Naming, Step};
use crate::{art::Mix, gpu, light::SUN_MAP_FORMAT, silhouette};

impl Key {
    pub(super) fn primitive(self) -> wgpu::PrimitiveState {
        let Geometry::Models(make) = self.geometry else { return Default::default() };
        let hidden = if self.is_of_caps() { wgpu::Face::Front } else { wgpu::Face::Back };
        wgpu::PrimitiveState {
            topology: if self.step == Step::Creases { wgpu::PrimitiveTopology::LineList } else { Default::default() },
            // The world is left-handed.
            front_face: if make.is_mirrored != (self.step == Step::Reflection) {
                wgpu::FrontFace::Ccw
            } else {
                wgpu::FrontFace::Cw
            },
            cull_mode: (!make.is_double_sided && !self.step.draws_map()).then_some(hidden),
            ..Default::default()
        }
    }

    pub(super) fn targets(self) -> Vec<Option<wgpu::ColorTargetState>> {
        let color = |src_factor, dst_factor| BlendState {
            color: BlendComponent { src_factor, dst_factor, ..BlendComponent::OVER },
            alpha: BlendComponent::OVER,
        };
        let constant = BlendComponent { src_factor: BlendFactor::Constant, ..BlendComponent::REPLACE };
        let blend = match self.mix {
            _ if self.step.names() => {
                (self.step == Step::Names(Naming::Mask)).then_some(BlendState { color: constant, alpha: constant })
            }
            _ if self.features.light.debug == Some(DebugView::Overdraw) => {
                Some(color(BlendFactor::One, BlendFactor::One))
            }
            Mix::Multiply => Some(color(BlendFactor::Dst, BlendFactor::OneMinusSrcAlpha)),
            Mix::Screen => Some(color(BlendFactor::One, BlendFactor::OneMinusSrc)),
            mix => (mix == Mix::Over || self.step == Step::Cover).then_some(BlendState::PREMULTIPLIED_ALPHA_BLENDING),
        };
        let writes = self.writes_color() || self.step.names() && self.step != Step::Names(Naming::Cover);
        let write_mask = if writes { wgpu::ColorWrites::ALL } else { wgpu::ColorWrites::empty() };
        let picture = (!self.step.casts()).then_some(wgpu::ColorTargetState { format: self.format, blend, write_mask });
        picture
            .into_iter()
            .chain(
                self.step
                    .writes_mark()
                    .then(|| silhouette::mark_format(self.features.numbered_marks, self.samples).into()),
            )
            .map(Some)
            .collect()
    }

    pub(super) fn depth_stencil(self) -> Option<wgpu::DepthStencilState> {
        let writes_depth = !self.mix.is_blended()
            || matches!(self.step, Step::Presence | Step::NearestMarks | Step::NextMarks | Step::Names(_));
        let face = match self.step {
            Step::Paint | Step::Backing | Step::BounceSource | Step::WaterMask | Step::Names(Naming::Mask) => {
                return None;
            }
            Step::Names(Naming::Paint) => {
                let painted = gpu::nearest_wins(self.features.depth_format(), false);
                return Some(wgpu::DepthStencilState { depth_compare: Some(wgpu::CompareFunction::Always), ..painted });
            }
            Step::SunCasters | Step::LampCasters => return Some(gpu::nearest_wins(SUN_MAP_FORMAT, true)),
            Step::Veil => wgpu::StencilFaceState { compare: wgpu::CompareFunction::Equal, ..Default::default() },
            Step::Actors | Step::Surfaces | Step::Caps | Step::Presence if writes_depth => {
                wgpu::StencilFaceState { pass_op: wgpu::StencilOperation::Replace, ..Default::default() }
            }
            _ => wgpu::StencilFaceState::IGNORE,
        };
        let stencil = self.features.veil.then_some(wgpu::StencilState {
            front: face,
            back: face,
            read_mask: 0xff,
            write_mask: 0xff,
        });
        Some(wgpu::DepthStencilState {
            stencil: stencil.unwrap_or_default(),
            ..gpu::nearest_wins(self.features.depth_format(), writes_depth)
        })
    }
}
