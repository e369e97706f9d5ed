/* The hand-written yardstick for MariaDB: LOAD DATA into a temporary table, one upsert, one anti-join DELETE. */
CREATE TEMPORARY TABLE stage LIKE orders;
START TRANSACTION;
LOAD DATA LOCAL INFILE 'FILE.csv' INTO TABLE stage CHARACTER SET utf8mb4
    FIELDS TERMINATED BY ',' OPTIONALLY ENCLOSED BY '"' ESCAPED BY '' IGNORE 1 LINES
    (order_id, customer_id, customer_name, email, country, status, sku, quantity, amount, @gift, order_date, updated_at, @note)
    SET gift = @gift = 'true', note = NULLIF(@note, '');
INSERT INTO orders SELECT * FROM stage ON DUPLICATE KEY UPDATE
    customer_id = VALUES(customer_id), customer_name = VALUES(customer_name), email = VALUES(email),
    country = VALUES(country), status = VALUES(status), sku = VALUES(sku), quantity = VALUES(quantity),
    amount = VALUES(amount), gift = VALUES(gift), order_date = VALUES(order_date), updated_at = VALUES(updated_at),
    note = VALUES(note);
DELETE t FROM orders t LEFT JOIN stage s USING (order_id) WHERE s.order_id IS NULL;
COMMIT;
