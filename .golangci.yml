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
    # The layers of docs/architecture.md. In a strict list, what is not allowed is refused.
    depguard:
      rules:
        runtime:
          list-mode: strict
          files: ["${base-path}/runtime/**", "!$test"]
          allow: [$gostd, github.com/charter/charter/runtime]
        runtime-api:
          files: ["${base-path}/runtime/*.go", "${base-path}/runtime/feed/**", "!$test"]
          deny:
            - {pkg: github.com/charter/charter/runtime/impl, desc: impl is built on runtime}
            - {pkg: github.com/charter/charter/runtime/guard, desc: guard is built on runtime}
        runtime-impl:
          files: ["${base-path}/runtime/impl/**", "!$test"]
          deny:
            - {pkg: github.com/charter/charter/runtime/guard, desc: a generated server does not need the guard}
        validator:
          list-mode: strict
          files: ["${base-path}/runtime/{wire,format,pattern}/**", "!$test"]
          allow:
            - $gostd
            - github.com/charter/charter/runtime/format
            - github.com/charter/charter/runtime/pattern
        contract:
          list-mode: lax
          files: ["${base-path}/schemas/contract/**", "${base-path}/schemas/report/{finding,rule,suggest,markdown}/**", "!$test"]
          allow:
            - github.com/charter/charter/schemas/contract
            - github.com/charter/charter/schemas/internal/solve
            - github.com/charter/charter/schemas/report/finding
            - github.com/charter/charter/schemas/report/rule
            - github.com/charter/charter/schemas/report/suggest
          deny:
            - {pkg: github.com/charter/charter/schemas, desc: the model and findings are at the bottom of schemas}
        project:
          files: ["${base-path}/schemas/project/**", "!$test"]
          deny:
            - {pkg: github.com/charter/charter/schemas/check, desc: checks are built on projects}
        not-serving:
          files: ["${base-path}/schemas/{check,project,report,internal}/**", "!$test"]
          deny:
            - {pkg: github.com/charter/charter/schemas/serve, desc: serving is at the top of schemas}
            - {pkg: github.com/charter/charter/schemas/gateway, desc: serving is at the top of schemas}
            - {pkg: github.com/charter/charter/schemas/viewer, desc: serving is at the top of schemas}
            - {pkg: github.com/charter/charter/schemas/conformance, desc: serving is at the top of schemas}
        schemas:
          files: ["${base-path}/schemas/**"]
          deny:
            - {pkg: github.com/charter/charter/gen, desc: gen is built on schemas}
        below-ledger:
          files: ["${base-path}/{schemas,gen}/**"]
          deny:
            - {pkg: github.com/charter/charter/ledger, desc: ledger is built on gen and schemas}
        analyses:
          files: ["${base-path}/ledger/*.go", "${base-path}/ledger/internal/**", "!$test"]
          deny:
            - {pkg: github.com/charter/charter/ledger/check, desc: the gate runner is built on the analyses}
        command-line:
          files: ["${base-path}/{schemas,gen,ledger}/**"]
          deny:
            - {pkg: github.com/spf13/cobra, desc: only cmd knows the command line}
  exclusions:
    presets: [std-error-handling]
