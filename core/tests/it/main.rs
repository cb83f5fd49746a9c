//! Tests of the core through its public interface, one module a part.
mod capture;
mod description;
mod digest;
mod errors;
mod fit;
mod help;
mod json;
mod page;
mod prints;
mod process;
mod proxy;
mod records;
mod render;
mod store;
mod stored;
mod text;
mod tools;
