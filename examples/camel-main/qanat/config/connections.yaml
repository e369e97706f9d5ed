warehouse:
  url: "{{warehouse.url:jdbc:sqlite:warehouse.db}}"
