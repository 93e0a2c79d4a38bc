- id: corolint
  name: corolint
  description: Check stackless coroutines in C, C++ and SafeC
  entry: scripts/hooks/pre-commit-entry
  language: script
  # By name, since pre-commit's types take .sc for Scala. corolint passes over real Scala scripts.
  files: '\.(c|h|cc|cpp|cxx|hh|hpp|hxx|ino|sc|scx)$'
  # One process uses all cores, and reports a finding in a shared header once.
  require_serial: true
