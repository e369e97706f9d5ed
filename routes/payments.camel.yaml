# A dataflow with no definition. Its MERGE never lets an older revision of a payment replace a newer one.
- route:
    id: payments.after-orders
    from:
      uri: qanat:succeeded/orders
      steps:
        - to: qanat:request/payments
- route:
    id: payments
    description: Payments from a JSON file, merged by hand.
    from:
      uri: direct:payments
      steps:
        - policy:
            ref: qanatRun
            steps:
              - poll:
                  uri: file:data?fileName=payments.json&noop=true&idempotent=false&initialDelay=0
                  timeout: "5000"
              - unmarshal:
                  json: { library: Jackson }
              - policy:
                  ref: qanatTransaction
                  steps:
                    - to: qanat:begin
                    - to:
                        uri: qanat:map
                        parameters: { table: payments, key: order_id }
                    - to: qanat:compare
                    - to: qanat:stage
                    - to:
                        uri: sql
                        parameters:
                          dataSource: "#local"
                          query: >
                            MERGE INTO payments t USING qanat_staged s ON t.order_id = s.order_id
                            WHEN MATCHED AND s.revision > t.revision THEN UPDATE SET amount = s.amount, revision = s.revision
                            WHEN NOT MATCHED THEN INSERT (order_id, amount, revision) VALUES (s.order_id, s.amount, s.revision)
