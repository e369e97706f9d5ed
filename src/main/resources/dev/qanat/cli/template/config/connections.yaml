# yaml-language-server: $schema=schema/connections.schema.json
# The connection "local", an embedded DuckDB file, is always there. Declare others like this:
#
# warehouse:
#   url: jdbc:postgresql://db.example.com/sales
#   user: etl
#   password: "{{env:WAREHOUSE_PASSWORD}}"
