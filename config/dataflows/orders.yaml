# yaml-language-server: $schema=../schema/dataflow.schema.json
description: Customers and their orders, in one transaction every morning.
trigger: { cron: "0 6 * * *", zone: Europe/Berlin }
queries:
  customers:
    source: { file: data/customers.csv }
    destination: { table: customers, key: email, id: customer_id }
  orders:
    source: { file: data/orders.csv }
    steps:
      - filter: status <> 'test'
      - add: { total: quantity * price }
    destination:
      table: orders
      key: order_id
      delete-missing: true
      fields:
        customer_id: { from: email, lookup: { table: customers, match: email, take: customer_id } }
        status: { choices: { new: 1, paid: 2, shipped: 3 } }
