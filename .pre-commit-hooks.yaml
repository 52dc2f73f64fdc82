- id: rulesdsl-check
  name: rulesdsl check
  description: Find the mistakes in every pack of the repository.
  entry: rulesdsl check
  args: [.]
  language: python
  # Deleting a file can break a pack, and pre-commit matches no deleted file.
  always_run: true
  pass_filenames: false

- id: rulesdsl-fmt
  name: rulesdsl fmt
  description: Lay out rule files in the standard way.
  entry: rulesdsl fmt
  language: python
  files: '(?i)\.rules$'
  exclude: '(^|/)templates/'
