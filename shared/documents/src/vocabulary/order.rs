//! The words that put tasks in order: phases and dependencies.
