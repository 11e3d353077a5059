schema_version: "1.0"

preset:
  id: spec-tools
  name: spec-tools
  version: "1.2.0"
  description: Numbers claimed under a lock, mechanical checks, and a schedule of tasks, from spec-tools
  license: MIT

requires:
  speckit_version: ">=1.2.0"

provides:
  templates:
    - type: command
      name: speckit.specify
      file: commands/speckit.specify.md
      strategy: prepend

    - type: command
      name: speckit.tasks
      file: commands/speckit.tasks.md
      strategy: prepend

    - type: command
      name: speckit.analyze
      file: commands/speckit.analyze.md
      strategy: prepend

    - type: command
      name: speckit.implement
      file: commands/speckit.implement.md
      strategy: prepend
