# charter check, run in this folder, checks the manual against charter's own schemas.
# Its Go snippets use the packages that make check generates in testdata.
sources: [../schemas/contract/builtin/*.schema.json]
generate:
  parts: []
docs:
  - pages: "../{README,CHANGELOG}.md"
    module: testdata
  - pages: "*.md" # a test runs the examples in rules/
    module: testdata
