version: "2"

linters:
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - misspell
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - usetesting
  settings:
    misspell:
      locale: "" # comments are British, and some libraries are not
    errcheck:
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    revive:
      rules:
        - name: blank-imports
        - name: context-as-argument
          arguments: [{ allowTypesBefore: "*testing.T,testing.TB,*testing.B" }]
        - name: error-return
        - name: exported
        - name: package-comments
        - name: receiver-naming
        - name: redefines-builtin-id
        - name: unreachable-code
        - name: unused-parameter
    # Data flows one way: sources, archive, readers, spine, index, and then whatever shows it.
    depguard:
      rules:
        leaves:
          files: ["**/internal/{entry,jsonl,ansi,sqlite}/**", "!$test"]
          deny:
            - { pkg: quoth/, desc: the model and the other leaves import nothing of ours }
        pure:
          list-mode: lax
          files: ["**/internal/{spine,usage,terms,redact}/**", "!$test"]
          allow: [quoth/internal/entry, quoth/internal/ansi]
          deny:
            - { pkg: quoth/, desc: these know only the model }
        archive:
          list-mode: lax
          files: ["**/internal/archive/**", "!$test"]
          allow: [quoth/internal/entry, quoth/internal/sqlite]
          deny:
            - { pkg: quoth/, desc: the archive holds bytes and knows nothing of what reads them }
        readers:
          list-mode: lax
          files: ["**/internal/source/**", "!**/internal/source/sourcetest/**", "!$test"]
          allow: [quoth/internal/entry, quoth/internal/jsonl, quoth/internal/source, quoth/internal/sqlite, quoth/internal/ansi]
          deny:
            - { pkg: quoth/, desc: a reader sees only bytes and the model }
        index:
          list-mode: lax
          files: ["**/internal/index/**", "!$test"]
          allow:
            - quoth/internal/ansi
            - quoth/internal/archive
            - quoth/internal/entry
            - quoth/internal/source$
            - quoth/internal/spine
            - quoth/internal/sqlite
            - quoth/internal/terms
          deny:
            - { pkg: quoth/, desc: the index is below ingest and everything that shows it }
        below-the-surfaces:
          files: ["**/internal/{ingest,history,search,upkeep,people}/**", "!$test"]
          deny:
            - { pkg: quoth/internal/web, desc: queries do not know who asks them }
            - { pkg: quoth/internal/mcp, desc: queries do not know who asks them }
            - { pkg: quoth/internal/lake, desc: queries do not know who asks them }
        no-vendors:
          files: ["$all", "!**/internal/source/**", "!$test"]
          deny:
            - { pkg: quoth/internal/source/claudecode, desc: nothing after source knows a vendor }
            - { pkg: quoth/internal/source/codex, desc: nothing after source knows a vendor }
            - { pkg: quoth/internal/source/cursor, desc: nothing after source knows a vendor }
            - { pkg: quoth/internal/source/gemini, desc: nothing after source knows a vendor }
            - { pkg: quoth/internal/source/opencode, desc: nothing after source knows a vendor }
            - { pkg: quoth/internal/source/pi, desc: nothing after source knows a vendor }
  exclusions:
    rules:
      - linters: [errcheck]
        source: '^\s*defer .*\.(Close|Remove|RemoveAll)\('

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
