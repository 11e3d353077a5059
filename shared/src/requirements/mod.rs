//! Reading the requirements and stories of a specification.
