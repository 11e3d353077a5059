- id: md-bash-lint
  name: md-bash-lint
  description: Keep the shell blocks of prompt files to single lines
  entry: md-bash-lint --text
  language: rust
  files: (?i)\.(md|markdown|mdc|mdx)(\.(example|hbs|in|j2|jinja|template|tmpl|tpl))?$
- id: spec-check
  name: spec-check
  description: Find open questions, template text and wrong ids in the features' documents
  entry: spec-check --text --files
  language: rust
  files: (?i)\.md$
  require_serial: true
