version: v2
clean: true
inputs:
  - directory: ../../proto
# The schema's go_package is "backtrack/gen/...", which is where the code lands in this module.
# docs/clients.md shows the lines to add for a module of another name.
plugins:
  - local: [go, tool, protoc-gen-go]
    out: gen
    opt: paths=source_relative
  - local: [go, tool, protoc-gen-go-grpc]
    out: gen
    opt: paths=source_relative
