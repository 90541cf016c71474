sources: [openapi.yaml]
docs:
  - pages: README.md
  - pages: docs/realtime.md
    union: Message
