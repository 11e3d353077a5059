//! The names of the fields of a plan.
