version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - misspell
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    # Imports point one way: cmd > ledger > gen > schemas > runtime.
    depguard:
      rules:
        runtime:
          list-mode: strict
          files: ["${base-path}/runtime/**", "!$test"]
          allow: [$gostd, github.com/charter/charter/runtime]
        schemas:
          files: ["${base-path}/schemas/**"]
          deny:
            - {pkg: github.com/charter/charter/gen, desc: gen stands above schemas}
            - {pkg: github.com/charter/charter/ledger, desc: ledger stands above schemas}
            - {pkg: github.com/spf13/cobra, desc: only cmd knows the command line}
        gen:
          files: ["${base-path}/gen/**"]
          deny:
            - {pkg: github.com/charter/charter/ledger, desc: ledger stands above gen}
            - {pkg: github.com/spf13/cobra, desc: only cmd knows the command line}
  exclusions:
    presets: [std-error-handling]
