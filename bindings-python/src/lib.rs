//! The private module `outcap._native`. It converts values; the package gives it its public shape.

mod boundary;
mod capture;
mod command;
mod fit;
mod objects;
mod store;
mod text;
mod values;

use pyo3::prelude::*;

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("VERSION", outcap::VERSION)?;
    capture::register(module)?;
    command::register(module)?;
    fit::register(module)?;
    store::register(module)?;
    text::register(module)?;
    Ok(())
}
