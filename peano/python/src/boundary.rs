//! How every call enters the engine: without the GIL, on a large stack, and with no way to panic out.

use std::cell::Cell;
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use corosensei::stack::DefaultStack;
use peano_search::STACK_BYTES;
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;

pyo3::create_exception!(
    lemmata._peano,
    InputError,
    PyValueError,
    "A mistake in a file, a statement, an argument or the config. Its message names the cause."
);
pyo3::create_exception!(
    lemmata._peano,
    EngineError,
    PyRuntimeError,
    "A failure of Lemmata itself."
);

pub fn input_error(error: impl Display) -> PyErr {
    InputError::new_err(error.to_string())
}

pub fn engine_error(error: impl Display) -> PyErr {
    EngineError::new_err(error.to_string())
}

pub fn enter<T: Send>(py: Python<'_>, work: impl FnOnce() -> PyResult<T> + Send) -> PyResult<T> {
    py.detach(|| {
        on_large_stack(|| catch_unwind(AssertUnwindSafe(work)))?.unwrap_or_else(|panic| {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let reason =
                text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no reason given");
            Err(engine_error(format!("internal error in the engine: {reason}")))
        })
    })
}

/// Mapping a stack costs as much as a small call, so each thread keeps its last one. A signal
/// handler that enters the engine in the middle of a call finds none, and maps its own.
fn on_large_stack<T>(work: impl FnOnce() -> T) -> PyResult<T> {
    /// Only a longer call can have touched much of the stack. Unmapping gives those pages back.
    const SHORT_CALL: Duration = Duration::from_millis(10);
    thread_local!(static SPARE: Cell<Option<DefaultStack>> = const { Cell::new(None) });

    let mut stack = SPARE
        .take()
        .map_or_else(|| DefaultStack::new(STACK_BYTES), Ok)
        .map_err(|error| engine_error(format!("no room for the engine's stack: {error}")))?;
    let started = Instant::now();
    let result = corosensei::on_stack(&mut stack, work);
    if started.elapsed() < SHORT_CALL {
        SPARE.set(Some(stack));
    }
    Ok(result)
}

/// `work` on each item, within `enter`. Python's signal handlers run in between, and may end it.
pub fn interruptibly<T, R>(
    items: &[T],
    mut work: impl FnMut(&T) -> PyResult<R>,
) -> PyResult<Vec<R>> {
    let mut signals = Signals::default();
    items.iter().map(|item| signals.check().and_then(|()| work(item))).collect()
}

/// Lets Python's signal handlers run now and then, within `enter`.
pub struct Signals {
    checked: Instant,
}

impl Default for Signals {
    fn default() -> Self {
        Signals { checked: Instant::now() }
    }
}

impl Signals {
    pub fn check(&mut self) -> PyResult<()> {
        const SLICE: Duration = Duration::from_millis(50);
        if self.checked.elapsed() > SLICE {
            Python::attach(|py| py.check_signals())?;
            self.checked = Instant::now();
        }
        Ok(())
    }
}

/// `enter` reports panics as exceptions. Rust's own report is kept for those who ask for backtraces.
pub fn silence_panics() {
    if std::env::var_os("RUST_BACKTRACE").is_none() {
        std::panic::set_hook(Box::new(|_| {}));
    }
}

pub fn from_json<T: serde::de::DeserializeOwned>(text: &str) -> PyResult<T> {
    serde_json::from_str(text).map_err(|error| input_error(format!("bad search settings: {error}")))
}

/// A list of records, with the reason as a string in place of each that was refused.
pub fn to_json<T: serde::Serialize>(
    results: impl IntoIterator<Item = Result<T, String>>,
) -> PyResult<String> {
    let written = results.into_iter().map(|result| match result {
        Ok(record) => serde_json::to_string(&record),
        Err(reason) => serde_json::to_string(&reason),
    });
    Ok(format!("[{}]", written.collect::<Result<Vec<_>, _>>().map_err(engine_error)?.join(",")))
}
