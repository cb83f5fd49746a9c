//! The private module `outcap._native`. It converts values; the package gives it its public shape.

mod boundary;
mod capture;
mod command;
mod errors;
mod fit;
mod format;
mod help;
mod objects;
mod prints;
mod query;
mod run;
mod store;
mod text;
mod tools;
mod values;

use pyo3::prelude::*;

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("VERSION", outcap::VERSION)?;
    capture::register(module)?;
    command::register(module)?;
    errors::register(module)?;
    fit::register(module)?;
    format::register(module)?;
    help::register(module)?;
    prints::register(module)?;
    query::register(module)?;
    run::register(module)?;
    store::register(module)?;
    text::register(module)?;
    tools::register(module)?;
    Ok(())
}
