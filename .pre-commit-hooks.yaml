# Each runs the project's own truegreen.
- id: truegreen-assess
  name: truegreen assess
  entry: npx --no -- truegreen assess
  language: system
  pass_filenames: false
  require_serial: true
  files: \.([cm]?[jt]sx?|ya?ml)$
- id: truegreen-run
  name: truegreen run
  entry: npx --no -- truegreen run
  language: system
  pass_filenames: false
  require_serial: true
  always_run: true
  stages: [pre-push, manual]
- id: truegreen-heal
  name: truegreen heal
  entry: npx --no -- truegreen heal --yes
  language: system
  pass_filenames: false
  require_serial: true
  always_run: true
  stages: [pre-push, manual]
