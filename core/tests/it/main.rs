//! Tests of the core through its public interface, one module a part.
mod capture;
mod digest;
mod errors;
mod help;
mod json;
mod process;
mod render;
mod text;
