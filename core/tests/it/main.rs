//! Tests of the core through its public interface, one module a part.
mod json;
mod process;
