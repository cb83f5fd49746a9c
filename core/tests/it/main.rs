//! Tests of the core through its public interface, one module a part.
mod capture;
mod json;
mod process;
