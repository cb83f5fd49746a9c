//! One ordered log of what a program said, and its views.
