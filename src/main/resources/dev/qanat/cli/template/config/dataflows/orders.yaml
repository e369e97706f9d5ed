# yaml-language-server: $schema=../schema/dataflow.schema.json
source:
  file: data/orders.csv
steps:
  - filter: status <> 'test'
  - add: { total: quantity * price }
destination:
  table: orders
  key: order_id
  delete-missing: true
