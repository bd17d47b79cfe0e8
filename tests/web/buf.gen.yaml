# Generates the JSON types that api.d.ts names, so that the app is checked against the schema.
version: v2
plugins:
  - local: protoc-gen-es
    out: target/web-types
    opt: [target=dts, json_types=true]
