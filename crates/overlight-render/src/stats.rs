/// What one [`Renderer::draw`](crate::Renderer::draw) did.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Stats {
    /// Render and compute passes.
    pub passes: u32,
    /// Draw calls.
    pub draws: u32,
    /// Pipelines, bind groups, buffers and scissor rectangles that were set.
    pub state_changes: u32,
    /// Bytes sent to the GPU.
    pub uploaded_bytes: u64,
    /// Buffers, textures, bind groups and pipelines that were made. A steady frame makes none.
    pub created_objects: u32,
    /// Of those, the pipelines: each costs a shader compilation.
    pub compiled_pipelines: u32,
    /// Lights whose shadows were worked out again, since they, or the blockers or models near them, had changed.
    pub traced_lights: u32,
    /// Chunks of voxels whose faces were sent, since they were new or had been edited.
    pub meshed_chunks: u32,
    /// Places in the pool that particles have been born into. Those that have ended early still count.
    pub particles: u64,
    /// Particles that are left out because the pool is full. A swarm is left out whole.
    pub dropped_particles: u64,
    /// Bytes in the buffers and textures that the renderer holds, without its staging memory.
    pub gpu_bytes: u64,
    /// Each draw call, in order.
    pub batches: Vec<Batch>,
    /// After [`Renderer::time_passes`](crate::Renderer::time_passes): those of a frame or two ago.
    pub pass_times: Vec<PassTime>,
}

/// How long the GPU took over the passes of one name.
#[derive(Clone, Debug, PartialEq)]
pub struct PassTime {
    /// What they draw.
    pub name: String,
    /// From the start of each to its end. On some GPUs passes overlap.
    pub milliseconds: f32,
}

/// One draw call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Batch {
    /// The step of the frame that it belongs to.
    pub step: &'static str,
    /// How many vertices it asks for, counting a shared one each time. It is 0 if only the GPU knows.
    pub vertices: u32,
    /// Why it does not hold what comes next.
    pub ended_by: BatchEnd,
}

/// Why a batch ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BatchEnd {
    /// Its step of the frame has no more to draw.
    EndOfStep,
    /// What comes next has another shader.
    Shader,
    /// What comes next has another filter.
    Filter,
    /// What comes next blends in another way.
    Blend,
    /// What comes next is another of sprites, the canvas and models, or another mesh.
    VertexFormat,
}
