version: v2
modules:
  - path: proto
lint:
  use:
    - STANDARD
breaking:
  use:
    # The strictest set: it guards the names in generated code, and not only the wire format.
    - FILE
