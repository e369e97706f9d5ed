import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.sql.DriverManager;
import java.sql.SQLException;

/**
 * For each line "FILE tab SQL", opens that DuckDB file, runs the SQL and closes the file. Answers with the seconds that
 * this took, a tab, and the first value of any result.
 */
final class Duck {
    public static void main(String[] arguments) throws IOException, SQLException {
        try (var lines = new BufferedReader(new InputStreamReader(System.in, UTF_8))) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                String[] parts = line.split("\t", 2);
                long start = System.nanoTime();
                String value = run(parts[0], parts[1]);
                System.out.println((System.nanoTime() - start) / 1e9 + "\t" + value);
            }
        }
    }

    private static String run(String file, String sql) throws SQLException {
        try (var database = DriverManager.getConnection("jdbc:duckdb:" + file);
                var statement = database.createStatement()) {
            var result = statement.execute(sql) ? statement.getResultSet() : null;
            return result != null && result.next() ? result.getString(1) : "";
        }
    }
}
