# yaml-language-server: $schema=../schema/dataflow.schema.json
description: Parcels that changed since two days before the newest one that was loaded.
trigger: { watch: true }
source:
  file: data/shipments.csv
  incremental: { column: updated_at, lookback: 2d }
destination:
  table: shipments
  key: parcel
