- id: md-bash-lint
  name: md-bash-lint
  description: Keep the shell blocks of prompt files to single lines
  entry: md-bash-lint --text
  language: rust
  types: [markdown]
