//! The features as they were at an earlier commit.
