//! Chooses the lines of a long text that matter most.
