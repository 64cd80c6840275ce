use glam::UVec2;

/// Something that kept a picture, or part of one, from being drawn.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message documents its variant")]
pub enum RenderError {
    #[error(
        "no graphics adapter was found ({0}). Install a driver for Vulkan, Metal or Direct3D 12; on Debian or Ubuntu \
         with no GPU, `apt-get install mesa-vulkan-drivers` adds one that draws in software"
    )]
    NoAdapter(String),
    #[error("the adapter `{adapter}` cannot give WebGPU's default limits ({cause}); update its driver")]
    NoDevice { adapter: String, cause: String },
    #[error("the graphics device stopped answering: {0}")]
    DeviceLost(String),
    #[error("an image is {}x{} texels, over this device's {limit} a side; cut it into regions", size.x, size.y)]
    ImageTooLarge { size: UVec2, limit: u32 },
    #[error("the images in use fill all {pages} atlas pages that this device allows; remove some from the scene")]
    AtlasFull { pages: u32 },
    #[error(
        "more than {limit} {what} are in view, which is all that this device's buffers hold; zoom in or remove some"
    )]
    TooMany { what: &'static str, limit: usize },
    #[error("a picture of {}x{} pixels is too large to hold in memory; draw a part of it", size.x, size.y)]
    PictureTooLarge { size: UVec2 },
    #[error("the target asks for {0} samples a pixel; ask for 1 or 4")]
    BadSampleCount(u32),
    #[error("cannot draw into a {0:?} target; use a colour format that can be blended, such as Rgba8Unorm")]
    BadFormat(wgpu::TextureFormat),
    #[error("{0}")]
    Shader(String),
}
