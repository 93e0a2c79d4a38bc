- id: corolint
  name: corolint
  description: Check stackless coroutines in C, C++ and SafeC
  entry: scripts/hooks/pre-commit-entry
  language: script
  # By name, since pre-commit's types take .sc for Scala. corolint passes over real Scala scripts.
  files: '\.(c|h|C|cc|cpp|cxx|c\+\+|ino|hh|hpp|hxx|h\+\+|ipp|tpp|tcc|sc|scx)$'
  # A change to any other file, or a deletion, can break a coroutine too.
  always_run: true
  # One process uses all cores, and reports a finding in a shared header once.
  require_serial: true
