//! What the documents of a feature say: their tasks and requirements, and the edits to a list.
//! All of it is a pure function of bytes, and knows nothing of files or git.
#![doc(hidden)]

pub mod requirements;
pub mod tasks;
pub mod team;
pub mod vocabulary;
