use numpy::{IntoPyArray, PyArrayMethods};
use peano_search::{Batch, TOKEN_COLUMNS};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::boundary::{engine_error, input_error};

#[pyclass(frozen, module = "lemmata._peano")]
pub struct Encoded(pub peano_search::Encoded);

#[pymethods]
impl Encoded {
    #[staticmethod]
    fn from_bytes(content: &[u8]) -> PyResult<Self> {
        postcard::from_bytes(content).map(Encoded).map_err(input_error)
    }

    fn to_bytes(&self) -> PyResult<Vec<u8>> {
        postcard::to_stdvec(&self.0).map_err(engine_error)
    }

    #[getter]
    fn token_count(&self) -> usize {
        self.0.token_count()
    }

    #[getter]
    fn move_count(&self) -> usize {
        self.0.move_count()
    }

    #[getter]
    fn target(&self) -> Option<usize> {
        self.0.target
    }
}

#[pyfunction]
pub fn collate<'py>(
    py: Python<'py>,
    sequences: Vec<Bound<'py, Encoded>>,
) -> PyResult<Bound<'py, PyDict>> {
    let mut batch = Batch::default();
    batch.push(sequences.iter().map(|sequence| &sequence.get().0));
    to_dict(py, batch)
}

pub fn to_dict(py: Python<'_>, batch: Batch) -> PyResult<Bound<'_, PyDict>> {
    let arrays = PyDict::new(py);
    let shape = [batch.tokens.len(), TOKEN_COLUMNS];
    arrays.set_item("tokens", batch.tokens.into_flattened().into_pyarray(py).reshape(shape)?)?;
    arrays.set_item("priors", batch.priors.into_pyarray(py))?;
    for (name, numbers) in [
        ("paths", batch.paths),
        ("lengths", batch.lengths),
        ("move_counts", batch.move_counts),
        ("rules", batch.rules),
        ("pointers", batch.pointers),
        ("pointer_starts", batch.pointer_starts),
        ("traits", batch.traits),
        ("trait_starts", batch.trait_starts),
        ("choice_tokens", batch.choice_tokens),
        ("choices", batch.choices),
    ] {
        arrays.set_item(name, numbers.into_pyarray(py))?;
    }
    Ok(arrays)
}
