//! `lemmata._peano`: thin, batched bindings. Their types are in `lemmata/_peano.pyi`.
//!
//! Records cross as JSON and tensors as numpy arrays.

mod analyser;
mod arrays;
mod attempt;
mod boundary;
mod engine;
mod explorer;
mod files;
mod sampler;
mod saturation;
mod searches;

use pyo3::prelude::*;

/// Search makes many small, short-lived allocations.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[pymodule]
fn _peano(module: &Bound<'_, PyModule>) -> PyResult<()> {
    boundary::silence_panics();
    module.add("InputError", module.py().get_type::<boundary::InputError>())?;
    module.add("EngineError", module.py().get_type::<boundary::EngineError>())?;
    module.add("LABELS", peano_search::LABELS)?;
    module.add("POINTER_SLOTS", peano_search::POINTER_SLOTS)?;
    module.add_class::<arrays::Encoded>()?;
    module.add_class::<attempt::Attempt>()?;
    module.add_class::<attempt::CheckedFile>()?;
    module.add_class::<analyser::Analyser>()?;
    module.add_class::<explorer::Explorer>()?;
    module.add_class::<sampler::Sampler>()?;
    module.add_class::<saturation::Saturation>()?;
    module.add_class::<searches::Searches>()?;
    module.add_class::<engine::Engine>()?;
    module.add_function(wrap_pyfunction!(arrays::collate, module)?)?;
    module.add_function(wrap_pyfunction!(files::check_file, module)?)?;
    module.add_function(wrap_pyfunction!(files::files_read_for, module)?)?;
    module.add_function(wrap_pyfunction!(files::convert_file, module)?)?;
    module.add_function(wrap_pyfunction!(files::export_file, module)?)?;
    module.add_function(wrap_pyfunction!(files::export_text, module)?)?;
    module.add_function(wrap_pyfunction!(files::read_text, module)?)
}
