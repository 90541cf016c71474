# charter check, run in this folder, holds the manual against charter's own schemas.
sources: [../schemas/contract/builtin/*.schema.json]
generate:
  parts: []
docs:
  - pages: "../{README,CHANGELOG}.md"
  - pages: "*.md"
