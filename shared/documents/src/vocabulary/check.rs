//! The words that the checks go by.
