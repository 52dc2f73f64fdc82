- id: rulesdsl-check
  name: rulesdsl check
  description: Find the mistakes in every pack of the repository.
  entry: rulesdsl check
  args: [.]
  language: python
  files: '(?i)\.(rules|csv|tsv|ya?ml)$'
  pass_filenames: false

- id: rulesdsl-fmt
  name: rulesdsl fmt
  description: Lay out rule files in the standard way.
  entry: rulesdsl fmt
  language: python
  files: '(?i)\.rules$'
  exclude: '(^|/)templates/'
