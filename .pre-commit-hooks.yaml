- id: md-bash-lint
  name: md-bash-lint
  description: Keep the shell blocks of prompt files to single lines
  entry: md-bash-lint --text
  language: rust
  files: (?i)\.(md|markdown|mdc|mdx)(\.(example|hbs|in|j2|jinja|template|tmpl|tpl))?$
- id: spec-check
  name: spec-check
  description: Find open questions, template text and wrong ids in the features' documents
  entry: spec-check --all --text
  language: rust
  files: (^|/)(specs|openspec/changes)/.*\.md$
  pass_filenames: false
