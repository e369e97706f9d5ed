package dev.qanat.route;

import dev.qanat.connection.camel.ExactQueries;
import dev.qanat.connection.camel.StreamedQueries;
import dev.qanat.definition.route.SqlEscapes;
import java.nio.file.Path;
import org.apache.camel.Endpoint;
import org.apache.camel.component.sql.SqlEndpoint;

/** Adjusts the {@code sql:} and {@code jdbc:} endpoints of a project's routes, so that neither SQL nor values change. */
final class SqlEndpoints {
    private static final String FILE = "file:";

    private SqlEndpoints() {}

    static void adjust(Endpoint endpoint, Path project) {
        if (endpoint instanceof SqlEndpoint sql) {
            String query = SqlEscapes.unescaped(sql.getQuery());
            sql.setQuery(query.startsWith(FILE) ? FILE + project.resolve(query.substring(FILE.length())) : query);
        }
        StreamedQueries.enable(endpoint);
        ExactQueries.enable(endpoint);
    }
}
