//! The words that define and cite requirements and stories.
